"""Fits the server's connections within the process's limit on open files."""

import sys
from contextlib import suppress

FILES_PER_CONNECTION = 2
"""A socket, and the temporary file that buffers a large body."""
RESERVED_FILE_COUNT = 112
"""For some of the TLS relay's sockets, the listeners, the database, models and camera."""


def reserve_connections(connection_count: int) -> int:
    """Raise the soft limit for `connection_count` connections, and return how many now fit.

    The default soft limit is 256 on macOS. Windows has no such limit on sockets.
    """
    if sys.platform == "win32":
        return connection_count
    import resource

    required_count = RESERVED_FILE_COUNT + FILES_PER_CONNECTION * connection_count
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)

    def cap_limit(limit: int) -> int:
        return required_count if limit == resource.RLIM_INFINITY else min(limit, required_count)

    file_count = cap_limit(soft_limit)
    if file_count < cap_limit(hard_limit):
        # macOS rejects a value over kern.maxfilesperproc, even with an infinite hard limit.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (cap_limit(hard_limit), hard_limit))
            file_count = cap_limit(hard_limit)
    reserved_count = min(RESERVED_FILE_COUNT, file_count // 2)
    return (file_count - reserved_count) // FILES_PER_CONNECTION
