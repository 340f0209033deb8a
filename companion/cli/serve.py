"""`companion serve`: starts the web server."""

import threading
from pathlib import Path
lazy import webbrowser

import click

from companion.cli.options import data_option
from companion.live import MAX_CAMERA_INDEX
lazy from companion.live.sources import request_camera_permission
lazy from companion.vision.pipeline import read_photo
lazy from companion.web.app import create_app
lazy from companion.web.context import get_context
lazy from companion.web.network import build_link
lazy from companion.web.server import create_listener, create_preferred_listener, run_server

DEFAULT_PORT = 8144
DEFAULT_TLS_PORT = 8445


@click.command("serve")
@click.option("--host", default="0.0.0.0", help="Address to listen on.  [default: all of them]")
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True)
@click.option(
    "--tls-port",
    type=click.IntRange(0, 65535),
    help=f"HTTPS port, for the live scanner.  [default: {DEFAULT_TLS_PORT}, or else a free one]",
)
@data_option
@click.option("--no-browser", is_flag=True, help="Do not open the page on this machine.")
@click.option(
    "--allow-host",
    "allowed_hosts",
    multiple=True,
    metavar="NAME",
    help="Another name by which phones reach this machine. May be repeated.",
)
@click.option(
    "--camera",
    "camera_index",
    type=click.IntRange(0, MAX_CAMERA_INDEX),
    help="Watch through this camera, and not the browser's, once the host turns it on.",
)
def serve_app(
    host: str,
    port: int,
    tls_port: int | None,
    data_directory: Path,
    no_browser: bool,
    allowed_hosts: tuple[str, ...],
    camera_index: int | None,
) -> None:
    """Referee an evening from a page on the laptop and on phones."""
    if camera_index is not None:
        request_camera_permission()
    with (
        create_listener(host, port) as listener,
        create_preferred_listener(host, DEFAULT_TLS_PORT if port else 0)
        if tls_port is None
        else create_listener(host, tls_port, "--tls-port") as tls_listener,
    ):
        app = create_app(
            data_directory,
            read_photo,
            bind_address=host,
            allowed_hosts=allowed_hosts,
            camera_index=camera_index,
        )
        context = get_context(app)
        bound_port = listener.getsockname()[1]
        url = build_link(context.network.local_address, bound_port, context.host_token)
        click.echo(f"The referee is at {url}")
        click.echo(f"Phones join by the QR code on that page. Games are kept in {data_directory}")
        click.echo(f"The live scanner uses HTTPS port {tls_listener.getsockname()[1]}.")
        click.echo("Press Ctrl-C to stop.")
        if not no_browser:
            # A text-mode browser would block this thread until it exits.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        run_server(app, listener, tls_listener)
