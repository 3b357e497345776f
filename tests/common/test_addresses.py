import pytest

from apps.common.addresses import address_of, client_address


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "address"),
    [
        ("198.51.100.7", "", "198.51.100.7"),
        ("198.51.100.7", "203.0.113.1", "198.51.100.7"),
        ("10.0.0.2", "203.0.113.1", "203.0.113.1"),
        ("10.0.0.2", "192.0.2.99, 203.0.113.1", "203.0.113.1"),
        ("10.0.0.2", "203.0.113.1, 10.0.0.3", "203.0.113.1"),
        ("10.0.0.2", "203.0.113.1, nonsense", "10.0.0.2"),
        ("10.0.0.2", "", "10.0.0.2"),
        ("::ffff:10.0.0.2", "203.0.113.1", "203.0.113.1"),
        ("2001:db8:1:2:3:4:5:6", "", "2001:db8:1:2::/64"),
        ("", "203.0.113.1", "unknown"),
    ],
)
def test_only_a_trusted_proxy_may_name_the_client(settings, peer, forwarded_for, address):
    settings.TRUSTED_PROXIES = ["10.0.0.0/8"]
    assert address_of(peer, forwarded_for) == address


def test_by_default_no_proxy_is_trusted(rf):
    assert client_address(rf.get("/", HTTP_X_FORWARDED_FOR="203.0.113.1")) == "127.0.0.1"
