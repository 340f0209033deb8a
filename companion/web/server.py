"""Runs the app on waitress."""

import errno
import logging
import signal
import socket
import ssl
from collections.abc import Iterable
from types import FrameType
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask
from waitress.server import BaseWSGIServer, create_server

from companion.errors import InvalidInputError
from companion.rules.word_list import MAX_WORD_LIST_BYTES
from companion.services.event_bus import MAX_SUBSCRIPTIONS
from companion.services.photo_executor import MAX_PENDING_PHOTOS
from companion.vision.photo import MAX_PHOTO_BYTES
from companion.web.context import get_context
from companion.web.network import Ports
from companion.web.open_file_limit import reserve_connections
from companion.web.tls_relay import TlsRelay
from companion.web.upload_channel import MAX_IN_MEMORY_BYTES, create_channel_class

EVENT_THREAD_COUNT = 16
"""The threads left for other requests when streams and photos are both at their limits."""
# select() accepts at most 512 sockets on Windows, and descriptors below 1024 elsewhere.
MAX_CONNECTIONS = 450


def create_listener(host: str, port: int, option_name: str = "--port") -> socket.socket:
    """Listen on `port`, or raise InvalidInputError. `option_name` is the option that sets it."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InvalidInputError(
                f"Port {port} is in use, perhaps by another referee. "
                f"Stop that, or give {option_name}."
            ) from error
        raise InvalidInputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}."
        ) from error


def create_preferred_listener(host: str, preferred_port: int) -> socket.socket:
    """Listen on `preferred_port`, or on a free port if that one is unavailable."""
    try:
        return create_listener(host, preferred_port)
    except InvalidInputError:
        return create_listener(host, 0)


def run_server(app: Flask, listener: socket.socket, tls_listener: socket.socket) -> None:
    """Serve `app` by HTTP on `listener` and by HTTPS on `tls_listener`, until SIGINT or SIGTERM.

    Then close the app's context.
    """
    context = get_context(app)
    context.network.ports = Ports(listener.getsockname()[1], tls_listener.getsockname()[1])
    # waitress has no TLS, so a relay decrypts to this listener. One waitress server accepts on
    # both, so the two ports share every limit.
    backend_listener = create_listener("127.0.0.1", 0)
    backend_address = backend_listener.getsockname()

    def serve_request(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["SERVER_PORT"] == str(backend_address[1]):
            environ["wsgi.url_scheme"] = "https"
        return app(environ, start_response)

    def get_ssl_context(local_address: str) -> ssl.SSLContext:
        other_hosts = [address.host for address in context.network.list_addresses()]
        return context.certificates.get_ssl_context(local_address, other_hosts)

    # This logger warns whenever a request arrives before the threads are idle, as at start-up.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    dispatchers: dict[int, Any] = {}
    connection_limit = reserve_connections(MAX_CONNECTIONS)
    server = create_server(
        serve_request,
        map=dispatchers,
        sockets=[listener, backend_listener],
        threads=MAX_SUBSCRIPTIONS + MAX_PENDING_PHOTOS + EVENT_THREAD_COUNT,
        connection_limit=connection_limit,
        # Enables `waitress.client_disconnected`, which event streams poll.
        channel_request_lookahead=1,
        # Above the app's own limits, so that the app sends the error message.
        max_request_body_size=max(MAX_PHOTO_BYTES, MAX_WORD_LIST_BYTES) * 3 // 2,
        inbuf_overflow=MAX_IN_MEMORY_BYTES,
        recv_bytes=2**18,
    )
    for dispatcher in dispatchers.values():
        if isinstance(dispatcher, BaseWSGIServer):
            dispatcher.channel_class = create_channel_class(context.host_token)
    # The relay also uses descriptors that are reserved for temporary files, which few bodies need.
    TlsRelay(tls_listener, backend_address, get_ssl_context, connection_limit).start()

    def handle_stop_signal(_signal_number: int, _stack_frame: FrameType | None) -> None:
        # waitress joins its threads, and each open stream blocks one until the bus closes.
        context.games.event_bus.close()
        raise SystemExit

    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, handle_stop_signal)
    try:
        server.run()
    finally:
        context.close()
