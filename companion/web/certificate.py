"""The self-signed certificate of the TLS port."""

import ssl
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

lazy from cryptography import x509
lazy from cryptography.hazmat.primitives import hashes, serialization
lazy from cryptography.hazmat.primitives.asymmetric import ec
lazy from cryptography.x509.oid import ExtendedKeyUsageOID

from companion.store.files import write_atomically

CERTIFICATE_FILE_NAME = "tls.pem"
VALIDITY_PERIOD = timedelta(days=397)
"""Within every browser's limit."""
RENEWAL_MARGIN = timedelta(days=14)
MAX_CLOCK_SKEW = timedelta(days=1)


class CertificateStore:
    """Keeps one private file with a key and its certificate. Not thread-safe."""

    def __init__(self, data_directory: Path) -> None:
        self._path = data_directory / CERTIFICATE_FILE_NAME

    def get_ssl_context(self, host: str, other_hosts: Collection[str]) -> ssl.SSLContext:
        """Return a server context whose certificate names `host`. Raise StorageError on failure.

        A new certificate also names `other_hosts`. Every phone must accept it again, so one is
        issued only if the stored one is unreadable, is near expiry or lacks `host`.
        """
        names = {_parse_name(host)}
        # Each error means that the file is missing or damaged.
        with suppress(OSError, ValueError, x509.ExtensionNotFound):
            certificate = x509.load_pem_x509_certificate(self._path.read_bytes())
            extension = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName)
            if datetime.now(UTC) < certificate.not_valid_after_utc - RENEWAL_MARGIN:
                if names <= set(extension.value):
                    return self._load_ssl_context()
                # A laptop that moves between two networks then keeps one certificate for both.
                names.update(extension.value)
        with write_atomically(self._path) as temporary_path:
            temporary_path.write_bytes(_create_pem(names | set(map(_parse_name, other_hosts))))
        return self._load_ssl_context()

    def _load_ssl_context(self) -> ssl.SSLContext:
        ssl_context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        ssl_context.load_cert_chain(self._path)
        return ssl_context


def _parse_name(host: str) -> x509.GeneralName:
    try:
        # A certificate cannot hold the zone of a link-local IPv6 address.
        return x509.IPAddress(ip_address(host.partition("%")[0]))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())


def _create_pem(names: Collection[x509.GeneralName]) -> bytes:
    """Return a new P-256 key, followed by a self-signed server certificate for `names`."""
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Bananagrams companion")])
    start_time = datetime.now(UTC) - MAX_CLOCK_SKEW
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start_time)
        .not_valid_after(start_time + VALIDITY_PERIOD)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    key_pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return key_pem + certificate.public_bytes(serialization.Encoding.PEM)
