"""A release's public names, their arguments, and its commands' flags. docs/testing.md says when to run it."""

import ast
import inspect
import json
import lzma
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import get_origin

import django
from django.core.management import get_commands, load_command_class


def find(name):
    """`module:Class.member` as it is today, or None for a field that is no attribute of its class."""
    module, _, path = name.partition(":")
    found = import_module(module)
    for part in filter(None, path.split(".")):
        found = getattr(found, part, None) if part in _members_of(found) else getattr(found, part)
    return found


def _members_of(owner):
    annotated = {field for base in getattr(owner, "__mro__", ()) for field in inspect.get_annotations(base)}
    declared = {*getattr(owner, "_declared_fields", ()), *getattr(owner, "declared_fields", ())}
    return {*dir(owner), *annotated, *declared}


def parameters(thing):
    """[name, kind, required] for each, or None for what has no signature."""
    if get_origin(thing):  # a type's alias only looks callable
        return None
    try:
        listed = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        [one.name, one.kind.name, one.default is one.empty] for one in listed if "VAR_" not in one.kind.name
    ]


def flags():
    ours = {name: app for name, app in get_commands().items() if app.startswith("apps.")}
    parsers = {
        name: load_command_class(app, name).create_parser("paizhuo", name) for name, app in ours.items()
    }
    return [
        [name, flag, action.required]
        for name, parser in parsers.items()
        for action in parser._actions
        for flag in action.option_strings or [action.dest]
    ]


def _defined(body):
    for node in body:
        match node:
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                yield name
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                yield name
            case ast.ClassDef(name=name) if name != "Meta":
                yield name
                yield from (f"{name}.{member}" for member in _defined(node.body))


def _public_names():
    for file in sorted([*Path("apps").rglob("*.py"), *Path("config").rglob("*.py")]):
        if "migrations" not in file.parts:
            module = ".".join(file.with_suffix("").parts).removesuffix(".__init__")
            for path in _defined(ast.parse(file.read_text()).body):
                if not any(part.startswith("_") for part in path.split(".")):
                    yield f"{module}:{path}"


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    listing = {"names": {name: parameters(find(name)) for name in _public_names()}, "flags": flags()}
    Path(sys.argv[1], "names.json.xz").write_bytes(lzma.compress(json.dumps(listing).encode()))
