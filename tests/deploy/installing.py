"""The product in an empty environment, by each way that an operator gets it. These reach pip's index."""

import subprocess
import sys
import venv

from tests.support.processes import find_program
from tests.support.site import ROOT, clean_environment


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def pinned_wheel(folder):
    """As in the Dockerfile: the pins, then the package, and no other dependency."""
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)  # by way of the sdist
    return _install(folder, "--no-deps", "-r", ROOT / "requirements/run.txt", *folder.glob("*.whl"))


def unpinned_git_url(folder):
    """The working tree as it would be committed, with the newest dependencies that its bounds allow."""
    git, repository = find_program("git", "git"), folder / "repository"
    run(git, "init", "--quiet", "--bare", repository)
    there = [git, "--git-dir", repository, "--work-tree", ROOT, "-c", "user.name=test", "-c", "user.email="]
    run(*there, "add", "--all", cwd=ROOT)
    run(*there, "commit", "--quiet", "--no-gpg-sign", "--message", "Snapshot", cwd=ROOT)
    return _install(folder, f"git+{repository.as_uri()}")


def _install(folder, *what):
    """Gives the installed command. Our own pip does the work, so the environment lacks even that."""
    environment = folder / "environment"
    venv.create(environment, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin/python"]
    run(*pip, "install", "--quiet", "--no-compile", *what, env=clean_environment(PYTHONPATH=""), cwd=folder)
    return environment / "bin/paizhuo"
