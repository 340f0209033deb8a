import os
from datetime import timedelta

import pytest
from cryptography import x509

from companion.web import certificate
from companion.web.certificate import CERTIFICATE_FILE_NAME, CertificateStore


def load_certificate(data_directory, host, *other_hosts):
    CertificateStore(data_directory).get_ssl_context(host, other_hosts)
    return x509.load_pem_x509_certificate((data_directory / CERTIFICATE_FILE_NAME).read_bytes())


def list_names(issued):
    extension = issued.extensions.get_extension_for_class(x509.SubjectAlternativeName)
    return sorted(str(name.value) for name in extension.value)


def test_certificate_is_private_and_meets_apples_requirements(tmp_path):
    issued = load_certificate(tmp_path, "192.168.1.5", "table.test", "::1")
    assert list_names(issued) == ["192.168.1.5", "::1", "table.test"]
    usages = issued.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert list(usages) == [x509.ExtendedKeyUsageOID.SERVER_AUTH]
    assert issued.not_valid_after_utc - issued.not_valid_before_utc == timedelta(days=397)
    if os.name == "posix":
        assert (tmp_path / CERTIFICATE_FILE_NAME).stat().st_mode & 0o777 == 0o600


def test_certificate_is_kept_until_a_connection_arrives_at_a_new_address(tmp_path):
    first = load_certificate(tmp_path, "192.168.1.5")
    assert load_certificate(tmp_path, "192.168.1.5", "172.17.0.1") == first
    assert list_names(load_certificate(tmp_path, "10.0.0.2")) == ["10.0.0.2", "192.168.1.5"]


def test_certificate_is_renewed_near_expiry(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(certificate, "VALIDITY_PERIOD", timedelta(days=10))
        first = load_certificate(tmp_path, "10.0.0.2")
    assert load_certificate(tmp_path, "10.0.0.2").not_valid_after_utc > first.not_valid_after_utc


@pytest.mark.parametrize("kept_part", [slice(0), slice(100, None)], ids=["empty", "no key"])
def test_damaged_file_is_replaced(tmp_path, kept_part):
    first, path = load_certificate(tmp_path, "10.0.0.2"), tmp_path / CERTIFICATE_FILE_NAME
    path.write_bytes(path.read_bytes()[kept_part])
    assert load_certificate(tmp_path, "10.0.0.2") != first
