"""The files in deploy/, read as Compose would read them."""

import secrets
from string import Template

import yaml

from tests.support.site import ROOT

DEPLOY = ROOT / "deploy"
SERVICES = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]


def address_of(service):
    return SERVICES[service]["networks"]["default"]["ipv4_address"]


def required(domain="pai.test"):
    """What the example asks of an operator, made as it says."""
    keys = ("PAIZHUO_SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD")
    return {"PAIZHUO_DOMAIN": domain, **{key: secrets.token_hex(32) for key in keys}}


def example(**answers):
    """example.env with these values filled in, each on a line that it has."""
    env = {}
    for line in (DEPLOY / "example.env").read_text().splitlines():
        name, _, value = line.partition("=")
        if name.removeprefix("#") in answers:
            env[name.removeprefix("#")] = answers.pop(name.removeprefix("#"))
        elif name.isidentifier():
            env[name] = Template(value).substitute(env)
    assert not answers, f"The example does not mention {list(answers)}."
    return env


def substituted(text, replacements):
    for old, new in replacements.items():
        assert old in text, f"{old} is no longer there."
        text = text.replace(old, str(new))
    return text
