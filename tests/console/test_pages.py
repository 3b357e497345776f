import gettext
import re
from pathlib import Path

import pytest
from django.contrib import admin
from django.urls import reverse

import apps.console
from apps.common.models import Change
from apps.common.trail import record_change
from apps.rooms.models import Room
from apps.wallet.models import Entry
from tests.console.desk import words_of
from tests.history.hands import recorded

pytestmark = pytest.mark.django_db


def addresses(request):
    yield from ["/admin/", "/admin/password_change/"]
    for model, pages in admin.site._registry.items():
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield reverse(f"{name}_changelist")
        if pages.has_add_permission(request):
            yield reverse(f"{name}_add")
        if row := model.objects.last():
            yield reverse(f"{name}_change", args=[row.pk])
            if pages.has_delete_permission(request, row):
                yield reverse(f"{name}_delete", args=[row.pk])


def test_every_page_opens_in_chinese_and_loads_nothing_from_elsewhere(boss, make_player):
    record_change(boss.operator, "封禁", player := make_player(), {"状态": "正常"}, {"状态": "已封禁"})
    recorded([player])
    Room.objects.create(code="123456", kind="friends", game="sandayi", options={}, owner=player)
    english = {}
    for address in addresses(boss.get("/admin/").wsgi_request):
        page = boss.get(address, follow=True)
        assert page.status_code == 200, address
        assert not re.search(r'(src|href)="(https?:)?//', page.text), address
        if words := set(re.findall(r"\b[A-Za-z][a-z]{2,}\b", words_of(page))) - {"boss", "esc", "Cookie"}:
            english[address] = words
    assert english == {}


@pytest.mark.parametrize("model", [Entry, Change])
def test_not_even_a_superuser_can_touch_the_ledger_or_the_trail(boss, make_player, model):
    record_change(None, "修改", make_player(), {}, {})
    pages, rows = f"/admin/{model._meta.app_label}/{model._meta.model_name}/", model.objects.count()
    row = model.objects.last().pk
    for path in ["add/", f"{row}/change/", f"{row}/delete/"]:
        assert boss.post(pages + path, {"post": "yes"}).status_code == 403
    boss.post(pages, {"action": "delete_selected", "_selected_action": row, "post": "yes"})
    assert model.objects.count() == rows


def test_the_compiled_catalogue_matches_its_source():
    folder = Path(apps.console.__file__).parent / "locale/zh_Hans/LC_MESSAGES"
    source = dict(re.findall(r'msgid "(.+)"\nmsgstr "(.+)"', (folder / "django.po").read_text("utf-8")))
    with (folder / "django.mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    assert source
    assert {english: compiled.gettext(english) for english in source} == source
