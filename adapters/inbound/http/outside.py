"""Where a request comes from: this computer or its network, or the internet through a tunnel or a proxy."""

import ipaddress
from contextlib import suppress

from starlette.datastructures import Headers

FORWARDING_HEADERS = frozenset(
    ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "cf-connecting-ip", "via"]
)


def is_outside(peer: str, headers: Headers, share_address: str | None) -> bool:
    """True if it comes from a public address, is addressed to the share address, or was forwarded."""
    if share_address and is_addressed_to(share_address, headers):
        return True
    return _is_public(peer) or not FORWARDING_HEADERS.isdisjoint(headers.keys())


def is_addressed_to(address: str, headers: Headers) -> bool:
    host = headers.get("host", "").lower().removesuffix(":443").removesuffix(":80")
    return host == address.partition("://")[2]


def visitor_address(peer: str, forwarded_for: str | None) -> str:
    """What a visitor's allowances count under. Only a proxy on this network is believed, and only its own entry."""
    if forwarded_for and not _is_public(peer):
        return f"{_network(forwarded_for.rpartition(',')[2].strip()[:64])} via {peer}"
    return _network(peer)


def _network(address: str) -> str:
    """One IPv6 subscriber has a whole /64."""
    with suppress(ValueError):
        if ":" in address and not (found := ipaddress.IPv6Address(address)).ipv4_mapped and found.is_global:
            return str(ipaddress.IPv6Network((found, 64), strict=False))
    return address


def _is_public(address: str) -> bool:
    try:
        found = ipaddress.ip_address(address)
    except ValueError:
        return False
    return (getattr(found, "ipv4_mapped", None) or found).is_global
