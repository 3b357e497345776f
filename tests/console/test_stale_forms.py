"""Two operators have the same page open."""

from datetime import timedelta

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, Permission
from django.utils import timezone

from apps.common.admin import AuditedAdmin
from apps.common.models import Change
from apps.payments.models import Product
from apps.policy.models import Announcement, Policy, Terms
from apps.rooms.models import TableKind
from apps.wallet.models import Level
from tests.console.desk import form_of, words_of

pytestmark = pytest.mark.django_db
LEVELS = "/admin/wallet/level/"


def page(row):
    return f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/change/"


@pytest.fixture
def kind():
    return TableKind.objects.create(game="hongsan5", name="初级场", stake=10, min_coins=100)


def test_every_page_of_the_admin_has_the_guard():
    assert [
        model for model, pages in admin.site._registry.items() if not isinstance(pages, AuditedAdmin)
    ] == []


def test_a_new_name_leaves_a_tax_a_switch_and_a_rule_that_were_changed_meanwhile(boss, kind):
    stale = boss.form(page(kind))
    boss.submit(page(kind), tax_percent=9, enabled=None, hongsan5_remove_sixes="True")
    assert boss.post(page(kind), stale | {"name": "新手场"}).status_code == 302
    kind.refresh_from_db()
    assert (kind.name, kind.tax_percent, kind.enabled) == ("新手场", 9, False)
    assert kind.options["remove_sixes"] is True
    assert Change.objects.latest("id").after == {"name": "新手场"}


def test_a_new_badge_leaves_a_price_that_was_changed_meanwhile(boss):
    product = Product.objects.create(cards=7, price_fen=600)
    stale = boss.form(page(product))
    boss.submit(page(product), price="8.5")
    boss.post(page(product), stale | {"badge": "热卖"})
    product.refresh_from_db()
    assert (product.price_fen, product.badge) == (850, "热卖")


def test_a_field_that_both_changed_is_refused_once_with_the_others_value(boss, kind):
    stale = boss.form(page(kind))
    boss.submit(page(kind), tax_percent=9, stake=20)
    refused = boss.post(page(kind), stale | {"tax_percent": 7})
    assert "别人把它改成了“9”" in words_of(refused)
    assert TableKind.objects.get(pk=kind.pk).tax_percent == 9
    boss.post(page(kind), form_of(refused))
    kind.refresh_from_db()
    assert (kind.tax_percent, kind.stake) == (7, 20)


def test_a_form_sent_twice_is_no_conflict(boss, kind):
    form = boss.form(page(kind)) | {"tax_percent": 9}
    assert [boss.post(page(kind), form).status_code for _ in range(2)] == [302, 302]


def test_a_script_that_posts_the_fields_alone_sets_them_all(boss, kind):
    fields = {name: value for name, value in boss.form(page(kind)).items() if "initial-" not in name}
    del fields["enabled"]
    boss.post(page(kind), fields | {"tax_percent": 9})
    kind.refresh_from_db()
    assert (kind.tax_percent, kind.enabled) == (9, False)


def test_renaming_a_role_does_not_give_back_a_permission(boss):
    view, ban, grant = (
        Permission.objects.get(codename=name) for name in ("view_player", "change_player", "adjust_wallet")
    )
    role = Group.objects.create(name="前台")
    role.permissions.set([view, ban])
    stale = boss.form(page(role))
    boss.submit(page(role), permissions=[view.pk])
    boss.post(page(role), stale | {"name": "接待"})
    assert list(Group.objects.get(name="接待").permissions.all()) == [view]
    refused = boss.post(page(role), stale | {"permissions": [view.pk, grant.pk]})
    assert "别人把它改成了“查看玩家”" in words_of(refused)
    boss.post(page(role), form_of(refused))
    assert set(role.permissions.all()) == {view, grant}


def test_times_are_guarded_too(boss):
    notice = Announcement.objects.create(text="维护", ends_at=timezone.now() + timedelta(days=1))
    stale = boss.form(page(notice))
    boss.submit(page(notice), ends_at_0="2999-01-01", ends_at_1="08:00")
    boss.post(page(notice), stale | {"text": "今晚维护"})
    assert Announcement.objects.get(text="今晚维护").ends_at.year == 2999
    refused = boss.post(page(notice), stale | {"ends_at_0": "2998-01-02"})
    assert "2999-01-01 08:00" in words_of(refused)
    boss.post(page(notice), form_of(refused))
    assert Announcement.objects.get().ends_at.year == 2998


def test_a_new_version_of_the_terms_keeps_what_a_colleague_published_meanwhile(boss):
    path = "/admin/policy/terms/add/"
    stale = boss.form(path)
    boss.submit(path, agreement="新的协议")
    boss.post(path, stale | {"privacy": "新的政策"})
    assert Terms.objects.values_list("agreement", "privacy").latest("id") == ("新的协议", "新的政策")


def test_the_list_of_levels_keeps_what_was_changed_meanwhile(boss):
    stale = boss.form(LEVELS)
    boss.submit(LEVELS, **{"form-1-threshold": 10, "form-2-name": "老手", "_save": ""})
    boss.post(LEVELS, stale | {"form-1-name": "学徒", "_save": ""})
    assert list(Level.objects.values_list("name", "threshold")[1:3]) == [("学徒", 10), ("老手", 50)]


@pytest.mark.parametrize("field", ["threshold", "name"])
@pytest.mark.parametrize("rows", [(0, 1), (1, 2)])
def test_two_levels_can_swap(boss, field, rows):
    first, second = (Level.objects.all()[row] for row in rows)
    one, other = getattr(first, field), getattr(second, field)
    boss.submit(LEVELS, **{f"form-{rows[0]}-{field}": other, f"form-{rows[1]}-{field}": one, "_save": ""})
    assert [getattr(Level.objects.get(pk=level.pk), field) for level in (first, second)] == [other, one]
    trail = Change.objects.order_by("id").values_list("before", "after")
    assert list(trail) == [({field: one}, {field: other}), ({field: other}, {field: one})]


@pytest.mark.parametrize(
    ("wrong", "reason"),
    [
        ({"form-1-threshold": 7, "form-2-threshold": 7}, "两个等级的积分不能相同"),
        ({"form-1-name": "新手"}, "两个等级的名称不能相同"),
        ({"form-0-threshold": 5}, "必须从 0 分开始"),
        ({"form-1-threshold": 2**31}, "最多是"),
    ],
)
def test_a_senseless_list_of_levels_is_refused_in_chinese(boss, wrong, reason):
    shown = words_of(boss.submit(LEVELS, **wrong, _save=""))
    assert reason in shown
    assert "threshold" not in shown
    assert not Change.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_a_page_of_settings_opens_outside_a_transaction(boss):
    assert boss.get(page(Policy(pk=1))).status_code == 200
