"""Builds the links by which other devices reach this server."""

from flask import request

from companion.web.context import context
from companion.web.network import build_link


def get_invitation_host() -> str:
    return context.network.select_host(context.settings.get_address())


def build_invitation_link(token: str) -> str:
    """Return the page's URL for other devices. It ends with `token`."""
    # An invitation is always plain HTTP, so that it never leads to a certificate warning.
    ports = context.network.ports
    port = ports.http if ports else request.environ["SERVER_PORT"]
    return build_link(get_invitation_host(), port, token)
