"""Where a request comes from, for limits and for telling that two players share a network."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Protocol

from django.conf import settings

UNKNOWN = "unknown"


class _Request(Protocol):
    @property
    def META(self) -> dict[str, str]: ...


def client_address(request: _Request) -> str:
    return address_of(request.META.get("REMOTE_ADDR", ""), request.META.get("HTTP_X_FORWARDED_FOR", ""))


def client_ip(request: _Request) -> str:
    """The very address, which WeChat Pay compares with the payer's. Empty if it is unknown."""
    meta = request.META
    return str(_nearest_untrusted(meta.get("REMOTE_ADDR", ""), meta.get("HTTP_X_FORWARDED_FOR", "")) or "")


def address_of(peer: str, forwarded_for: str = "") -> str:
    """The nearest hop that is not a trusted proxy. An IPv6 home has a whole /64, so that is its address."""
    address = _nearest_untrusted(peer, forwarded_for)
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address or UNKNOWN)


def _nearest_untrusted(peer: str, forwarded_for: str) -> IPv4Address | IPv6Address | None:
    proxies = _networks(tuple(settings.TRUSTED_PROXIES))
    address, hops = _parse(peer), forwarded_for.split(",")
    while address and hops and any(address in proxy for proxy in proxies) and (hop := _parse(hops.pop())):
        address = hop
    return address


@cache
def _networks(proxies: Sequence[str]) -> list[IPv4Network | IPv6Network]:
    return [ip_network(proxy, strict=False) for proxy in proxies]


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        address = ip_address(text.strip())
        return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
    return None
