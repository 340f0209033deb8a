from types import SimpleNamespace

import ifaddr
import pytest

from companion.web.network import Network, build_link


@pytest.fixture
def down_adapters():
    return set()


@pytest.fixture
def adapter_ips(monkeypatch, down_adapters):
    """Replace the machine's network adapters. Return a mutable map from adapter name to IP.

    As on Windows, ifaddr lists those that are down, and gives each a separate description.
    """
    ips = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.1.1", "wlan0": "10.0.0.7"}
    monkeypatch.setattr(
        "ifaddr.get_adapters",
        lambda: [
            ifaddr.Adapter(name, f"{name} adapter", [ifaddr.IP(ip, 24, name)])
            for name, ip in ips.items()
        ],
    )
    monkeypatch.setattr(
        "psutil.net_if_stats",
        lambda: {name: SimpleNamespace(isup=name not in down_adapters) for name in ips},
    )
    return ips


def list_hosts(bind_address):
    return [address.host for address in Network(bind_address, []).list_addresses()]


def test_wifi_address_is_listed_first(adapter_ips):
    assert list_hosts("0.0.0.0") == ["10.0.0.7", "172.17.0.1", "169.254.1.1"]


def test_macos_virtual_machine_adapter_is_listed_after_wifi(adapter_ips):
    adapter_ips["bridge100"] = "192.168.64.1"
    assert list_hosts("0.0.0.0")[:2] == ["10.0.0.7", "192.168.64.1"]


def test_adapter_that_is_down_is_not_listed_even_if_preferred(adapter_ips, down_adapters):
    adapter_ips["Ethernet"] = "192.168.1.5"
    down_adapters.add("Ethernet")
    assert Network("0.0.0.0", []).select_host("192.168.1.5") == "10.0.0.7"


def test_translation_address_of_ipv6_only_network_is_not_listed(adapter_ips):
    adapter_ips.clear()
    adapter_ips["en0"] = "192.0.0.2"
    assert list_hosts("0.0.0.0") == ["127.0.0.1"]


def test_only_bound_address_is_listed(adapter_ips):
    assert list_hosts("127.0.0.1") == ["127.0.0.1"]


def test_allowed_hosts_follow_adapter_changes(adapter_ips):
    network = Network("0.0.0.0", [])
    assert not network.is_allowed_host("192.168.1.5:8144")
    adapter_ips["wlan0"] = "192.168.1.5"
    assert network.is_allowed_host("192.168.1.5:8144")


def test_link_brackets_ipv6_host():
    assert build_link("::1", 8144, "t") == "http://[::1]:8144/?token=t"
