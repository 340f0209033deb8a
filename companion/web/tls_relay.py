"""Terminates TLS, and relays each connection's bytes to a plain TCP listener."""

import asyncio
import logging
import socket
import ssl
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field

from companion.errors import StorageError

MAX_TLS_CONNECTIONS = 128
"""Further ones wait. A page needs two: its event stream, which is never evicted, and a request."""
FILES_PER_TLS_CONNECTION = 3
"""The client's socket, and both ends of the backend connection."""
MIN_EVICTION_IDLE_SECONDS = 6
"""Longer than an event stream's ping interval, so that a live stream is not evicted."""
HANDSHAKE_TIMEOUT_SECONDS = 10
_RETRY_SECONDS = 0.05
_CHUNK_BYTES = 2**18

_logger = logging.getLogger(__name__)


@dataclass
class _Connection:
    client_socket: socket.socket
    last_active_time: float = field(default_factory=time.monotonic)


class TlsRelay:
    def __init__(
        self,
        listener: socket.socket,
        backend_address: tuple[str, int],
        get_ssl_context: Callable[[str], ssl.SSLContext],
        socket_limit: int,
    ) -> None:
        """`get_ssl_context` takes the local IP address at which a connection arrived.

        All connections together use at most `socket_limit` sockets.
        """
        self._connection_limit = min(MAX_TLS_CONNECTIONS, socket_limit // FILES_PER_TLS_CONNECTION)
        self._listener = listener
        self._backend_address = backend_address
        self._get_ssl_context = get_ssl_context
        self._connections: dict[asyncio.Task[None], _Connection] = {}

    def start(self) -> None:
        """Relay connections on a daemon thread until the process exits."""
        self._listener.setblocking(False)
        accept_loop = self._accept_connections()
        threading.Thread(target=asyncio.run, args=[accept_loop], name="tls", daemon=True).start()

    async def _accept_connections(self) -> None:
        while True:
            try:
                client_socket, _ = await asyncio.get_running_loop().sock_accept(self._listener)
            except OSError:
                # The client has reset the connection, or no file descriptor is free.
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            while len(self._connections) >= self._connection_limit:
                self._evict_idle_connection()
                await asyncio.sleep(_RETRY_SECONDS)
            connection = _Connection(client_socket)
            task = asyncio.create_task(self._serve_connection(connection))
            self._connections[task] = connection
            task.add_done_callback(self._connections.pop)

    def _evict_idle_connection(self) -> None:
        """Close the longest idle connection. A browser keeps up to six open for minutes."""
        task, connection = min(self._connections.items(), key=lambda item: item[1].last_active_time)
        if time.monotonic() - connection.last_active_time >= MIN_EVICTION_IDLE_SECONDS:
            task.cancel()

    async def _serve_connection(self, connection: _Connection) -> None:
        # OSError includes the failed handshake of a browser that has not accepted the certificate.
        with suppress(OSError):
            reader, writer = await self._complete_handshake(connection.client_socket)
            try:
                await self._relay_streams(connection, reader, writer)
                writer.close()
                await writer.wait_closed()
            finally:
                writer.transport.abort()

    async def _complete_handshake(
        self, client_socket: socket.socket
    ) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        try:
            ssl_context = self._get_ssl_context(client_socket.getsockname()[0])
        except (OSError, StorageError, ValueError) as error:
            _logger.error("The TLS port has no certificate. %s", error)
            client_socket.close()
            raise ConnectionAbortedError from error
        loop, reader = asyncio.get_running_loop(), asyncio.StreamReader(_CHUNK_BYTES)
        transport, protocol = await loop.connect_accepted_socket(
            lambda: asyncio.StreamReaderProtocol(reader),
            client_socket,
            ssl=ssl_context,
            ssl_handshake_timeout=HANDSHAKE_TIMEOUT_SECONDS,
        )
        return reader, asyncio.StreamWriter(transport, protocol, reader, loop)

    async def _relay_streams(
        self, connection: _Connection, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        """Copy bytes both ways until either peer closes."""
        backend_reader, backend_writer = await asyncio.open_connection(*self._backend_address)

        async def relay_requests() -> None:
            # Closing the backend connection ends the responses too, and frees an event stream.
            with closing(backend_writer):
                await _copy_stream(connection, reader, backend_writer)

        with closing(backend_writer):
            request_task = asyncio.create_task(relay_requests())
            try:
                await _copy_stream(connection, backend_reader, writer)
            finally:
                request_task.cancel()


async def _copy_stream(
    connection: _Connection, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    with suppress(OSError):
        while chunk := await reader.read(_CHUNK_BYTES):
            connection.last_active_time = time.monotonic()
            writer.write(chunk)
            await writer.drain()
