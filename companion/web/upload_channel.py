"""A waitress channel for large uploads. If one fills the disk, it gets 507, not a disconnect."""

import secrets
from contextlib import suppress
from copy import copy
from typing import override

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error

from companion.web.routes.backups import BACKUP_PATH, MAX_BACKUP_BYTES

MAX_IN_MEMORY_BYTES = 5_000_000
"""Larger than any photo that the page has downscaled. Larger uploads are buffered on disk."""


class _DiskFullError(Error):
    code, reason = 507, "Insufficient Storage"


class _DiscardingBuffer(OverflowableBuffer):
    @override
    def append(self, s: bytes) -> None:
        """Discard `s`. A browser reads no response until it has sent the whole body."""


class _UploadParser(HTTPRequestParser):
    @override
    def received(self, data: bytes) -> int:
        try:
            return super().received(data)
        except OSError:
            assert self.body_rcv
            with suppress(OSError):
                self.close()
            self.body_rcv.buf = _DiscardingBuffer(0)
            self.error = _DiskFullError("The laptop's disk is full. Free some space and try again.")
            return super().received(data)


def create_channel_class(host_token: str) -> type[HTTPChannel]:
    """Return a channel class that lifts the body size limit for a backup sent with `host_token`."""

    class BackupAwareParser(_UploadParser):
        path: str

        @override
        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            authorization = self.headers.get("AUTHORIZATION", "").encode()
            is_host = secrets.compare_digest(authorization, f"Bearer {host_token}".encode())
            if is_host and self.path == BACKUP_PATH:
                self.adj = copy(self.adj)
                self.adj.max_request_body_size = MAX_BACKUP_BYTES

    class UploadChannel(HTTPChannel):
        parser_class = BackupAwareParser

    return UploadChannel
