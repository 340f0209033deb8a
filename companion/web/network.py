"""The host names and IP addresses at which the server is reachable."""

import socket
from collections.abc import Collection
from dataclasses import dataclass
from ipaddress import ip_address, ip_network

import ifaddr
import psutil

_WILDCARD_ADDRESSES = ("0.0.0.0", "::", "")
_LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
# Substrings of the names of adapters that are unreachable from the local network.
_VIRTUAL_ADAPTER_MARKERS = (
    *("docker", "br-", "veth", "virbr", "virtual", "vmnet", "vbox"),
    *("tun", "tap", "vpn", "wg", "bridge10"),
)
_TRANSLATION_NETWORK = ip_network("192.0.0.0/29")
"""RFC 7335. On an IPv6-only network, the host's IPv4 address is in it, and is not routed."""


@dataclass(frozen=True)
class Address:
    host: str
    adapter: str


@dataclass(frozen=True)
class Ports:
    http: int
    tls: int


class Network:
    def __init__(self, bind_address: str, allowed_hosts: Collection[str]) -> None:
        self.ports: Ports | None = None
        """None unless `run_server` is serving the app."""
        self._bind_address = bind_address
        self._configured_addresses = [Address(host.lower(), "given name") for host in allowed_hosts]
        hostname = socket.gethostname().lower()
        mdns_name = f"{hostname.partition('.')[0]}.local"
        self._allowed_hosts = {*_LOOPBACK_HOSTS, bind_address, hostname, mdns_name}
        self._allowed_hosts |= {address.host for address in self._configured_addresses}

    @property
    def local_address(self) -> str:
        """The address for a local browser: loopback if possible, which camera access requires."""
        if self._bind_address in _WILDCARD_ADDRESSES:
            return "::1" if self._bind_address == "::" else "127.0.0.1"
        return self._bind_address

    def is_allowed_host(self, host_header: str) -> bool:
        """Return whether `host_header` names this machine. This check prevents DNS rebinding."""
        host = parse_hostname(host_header)
        if host not in self._allowed_hosts:
            # The machine may have joined another network since start-up.
            self._allowed_hosts |= {address.host for address in _list_adapter_addresses()}
        return bool(host) and host in self._allowed_hosts

    def list_addresses(self) -> list[Address]:
        """Return at least one address, ordered by how likely a phone is to reach it."""
        is_wildcard = self._bind_address in _WILDCARD_ADDRESSES
        addresses = self._configured_addresses + (_list_adapter_addresses() if is_wildcard else [])
        return addresses or [Address(self.local_address, "the only address in use")]

    def select_host(self, preferred_host: str | None) -> str:
        """Return `preferred_host` if it is among `list_addresses()`, or else the first of them."""
        hosts = [address.host for address in self.list_addresses()]
        return preferred_host if preferred_host and preferred_host in hosts else hosts[0]


def parse_hostname(host_header: str) -> str:
    """Return `host_header` in lower case, without its port and IPv6 brackets."""
    host = host_header.lower()
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def build_origin(scheme: str, host: str, port: int | str) -> str:
    url_host = f"[{host}]" if ":" in host else host
    return f"{scheme}://{url_host}:{port}"


def build_link(host: str, port: int | str, token: str) -> str:
    return f"{build_origin('http', host, port)}/?token={token}"


def _list_adapter_addresses() -> list[Address]:
    """Return the IPv4 addresses that another device may reach, the most likely first."""
    # ifaddr also lists adapters that are down. psutil lacks the descriptions that, on Windows,
    # identify a virtual adapter. It keys adapters by the `nice_name` of their addresses.
    down_names = {name for name, stats in psutil.net_if_stats().items() if not stats.isup}
    addresses = [
        Address(adapter_ip.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for adapter_ip in adapter.ips
        if isinstance(adapter_ip.ip, str)
        and adapter_ip.nice_name not in down_names
        and not (ip := ip_address(adapter_ip.ip)).is_loopback
        and ip not in _TRANSLATION_NETWORK
    ]
    return sorted(addresses, key=_get_sort_key)


def _get_sort_key(address: Address) -> tuple[bool, ...]:
    ip = ip_address(address.host)
    is_virtual = any(marker in address.adapter.lower() for marker in _VIRTUAL_ADAPTER_MARKERS)
    return ip.is_link_local, is_virtual, not ip.is_private, not address.host.startswith("192.168.")
