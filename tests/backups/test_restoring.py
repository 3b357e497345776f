"""On the tests' own database, so on SQLite and on PostgreSQL."""

import json
import random
import zipfile
from contextlib import suppress

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from apps.accounts.models import Player
from apps.backups import archive
from apps.common import append_only
from apps.tables import log
from apps.wallet.models import Level
from tests.payments.buying import order_for
from tests.tables.stored import friends_table, play_out, play_until, start

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "backup.zip"


def everything():
    models = [*apps.get_models(include_auto_created=True)]
    return {model: list(model._base_manager.order_by("pk").values_list()) for model in models}


def rewrite(path, change):
    """A whole file, but with other contents."""
    with zipfile.ZipFile(path) as file:
        members = {name: file.read(name).decode() for name in file.namelist()}
    manifest = json.loads(members["manifest.json"])
    change(members, manifest)
    with zipfile.ZipFile(path, "w") as file:
        for name, text in (members | {"manifest.json": json.dumps(manifest)}).items():
            file.writestr(name, text)


def test_a_restore_brings_back_every_row_and_play_goes_on(path, make_player, official_account):
    players = [make_player(name) for name in ("老张", '=1\\"', "🂡", "王姐")]
    official_account.pay(order_for(players[0]).number)
    Level.objects.filter(threshold=20).delete()  # a seed that the operator did not want
    room_id = friends_table(players)
    play_out(start(room_id))
    table = play_until(start(room_id), lambda table: len(table.play.hand.moves) == 9)
    saved = everything()
    call_command("backup", path)
    play_out(table)

    later = everything()
    with pytest.raises(CommandError, match="--replace"):
        call_command("restore", path)
    assert everything() == later

    call_command("restore", path, "--replace")
    assert everything() == saved
    assert not append_only.missing_triggers()
    assert make_player().pk > players[-1].pk
    assert play_out(log.load(room_id)).played == 2
    call_command("audit")


def test_a_backup_from_before_a_migration_is_brought_up_to_date(path, make_player):
    def before_the_admins_log(members, manifest):
        manifest["migrations"] = [each for each in manifest["migrations"] if each[0] != "admin"]
        del manifest["tables"]["django_admin_log"]

    player = make_player()
    call_command("backup", path)
    rewrite(path, before_the_admins_log)
    call_command("restore", path, "--replace")
    assert "django_admin_log" in connection.introspection.table_names()
    assert ("admin", "0001_initial") in MigrationRecorder(connection).applied_migrations()
    assert Player.objects.get() == player


def from_a_later_release(members, manifest):
    manifest["migrations"].append(["wallet", "9999_later"])


def with_a_row_missing(members, manifest):
    members["tables/accounts_player.jsonl"] = ""


def with_a_row_twice(members, manifest):
    members["tables/wallet_entry.jsonl"] *= 2
    manifest["tables"]["wallet_entry"]["rows"] *= 2


@pytest.mark.parametrize(
    ("change", "error"),
    [(from_a_later_release, "later release"), (with_a_row_missing, "damaged"), (with_a_row_twice, "refused")],
)
def test_a_bad_backup_loses_nothing(path, make_player, change, error):
    make_player()
    call_command("backup", path)
    rewrite(path, change)
    make_player()
    before = everything()
    with pytest.raises(CommandError, match=error):
        call_command("restore", path, "--replace")
    assert everything() == before
    assert not append_only.missing_triggers()


def test_damage_anywhere_is_noticed_or_harmless(path, make_player):
    def contents():
        with archive.reading(path) as backup:
            return backup.key, backup.manifest, [list(backup.rows(table)) for table in backup.manifest.tables]

    make_player()
    call_command("backup", path)
    whole, expected = path.read_bytes(), contents()
    for place in random.Random(1).sample(range(len(whole)), 60):
        path.write_bytes(whole[:place])
        with pytest.raises(CommandError, match="damaged"):
            contents()
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        with suppress(CommandError):
            assert contents() == expected


def test_another_secret_key_is_refused(path, monkeypatch, settings):
    call_command("backup", path)
    settings.SECRET_KEY = "another"
    monkeypatch.setenv("PAIZHUO_SECRET_KEY", "another")
    with pytest.raises(CommandError, match="guests would lose their accounts"):
        call_command("restore", path)


def test_a_backup_is_private_whole_or_absent_and_overwrites_nothing(tmp_path, monkeypatch):
    call_command("backup", tmp_path)
    (path,) = tmp_path.iterdir()
    assert path.stat().st_mode & 0o077 == 0
    with pytest.raises(CommandError, match="exists already"):
        call_command("backup", path)

    def disk_full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(archive.Writer, "finish", disk_full)
    with pytest.raises(CommandError, match="No space"):
        call_command("backup", tmp_path / "second.zip")
    assert list(tmp_path.iterdir()) == [path]
