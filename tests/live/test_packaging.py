"""An installed package is the whole product. It borrows the dependencies here, so no registry is needed."""

import json
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.guests import Guest, http_client
from tests.support.processes import find_program
from tests.support.site import ROOT, Server, clean_environment

PAGES = ["/", "/create", "/join", "/rules/sandayi", "/rules/hongsan5", "/history", "/admin/login/"]


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def built_wheel(folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)  # by way of the sdist
    return next(folder.glob("*.whl"))


def git_repository(folder):
    """The working tree as it would be committed."""
    git = find_program("git", "git")
    run(git, "init", "--quiet", "--bare", folder)
    there = [git, "--git-dir", folder, "--work-tree", ROOT, "-c", "user.name=test", "-c", "user.email="]
    run(*there, "add", "--all", cwd=ROOT)
    run(*there, "commit", "--quiet", "--no-gpg-sign", "--message", "Snapshot", cwd=ROOT)
    return f"git+{folder.as_uri()}"


def install(source, environment):
    venv.create(environment)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": environment}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    run(environment / "bin/python", "-m", "pip", "install", *offline, source)
    return environment / "bin/paizhuo"


def outline(guest, path):
    """A page without what differs between visits: its status, its title and the files that it loads."""
    reply = guest.get(path, headers={"Cookie": "; ".join(map("=".join, guest.browser_cookies.items()))})
    return reply.status_code, re.findall(r"<title>.*?</title>|/static/[^\"]+", reply.text, re.DOTALL)


@pytest.mark.long
@pytest.mark.parametrize("package", [built_wheel, git_repository])
def test_the_installed_command_serves_what_the_checkout_does(package, site, tmp_path):
    paizhuo = install(package(tmp_path / "package"), tmp_path / "environment")
    env = clean_environment(HOME=tmp_path, PYTHONPATH="")

    row = json.loads((ROOT / "tests/rules/hands.jsonl").read_text().splitlines()[0])
    verdict = run(paizhuo, "referee", "-", input=json.dumps(row["record"]), env=env, cwd=tmp_path)
    assert json.loads(verdict)["status"] == row["verdict"]["status"]

    with Server(tmp_path / "server.log", env, [paizhuo]) as server:
        installed, checkout = Guest(server.url, "老张"), site.guest()
        for path in PAGES:
            status, parts = outline(installed, path)
            assert (status, parts) == (200, outline(checkout, path)[1]), path
        static = re.search(r"/static/\w+/", "".join(parts))[0]
        for file in (ROOT / "static").rglob("*.*"):
            name = file.relative_to(ROOT / "static").as_posix()
            assert file.name.startswith(".") or installed.get(static + name).content == file.read_bytes()
        assert server.url in server.output()
        assert "Traceback" not in server.output()


def test_debug_is_off(site):
    with http_client(site.url) as client:
        reply = client.get("/no/such/page")
    assert reply.status_code == 404
    assert "URLconf" not in reply.text


def test_the_secret_key_is_generated_kept_and_private(site, tmp_path):
    show = [
        "shell",
        "--verbosity=0",
        "--command",
        "from django.conf import settings as s; print(s.SECRET_KEY)",
    ]
    kept = site.data / "secret-key"
    assert site.command(*show).stdout.strip() == kept.read_text()
    assert kept.stat().st_mode & 0o077 == 0
    elsewhere = site.command(*show, env={"PAIZHUO_DATA": str(tmp_path)}).stdout.strip()
    assert len(elsewhere) >= 50
    assert elsewhere != kept.read_text()
