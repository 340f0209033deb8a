"""The Flask app with a stub photo reader, and a client that holds the host token."""

import io

import pytest
from PIL import Image

from companion.web.app import create_app
from companion.web.context import get_context
from tests.readings import make_photo_reading
from tests.web.api_client import ApiClient


class StubReader:
    """Replaces `read_photo`, and returns `reading` for every photo."""

    def __init__(self):
        self.reading = make_photo_reading("CAT ..O ..E")

    def __call__(self, photo, edition, letter_classifier):
        return self.reading


@pytest.fixture
def reader():
    return StubReader()


@pytest.fixture
def app(tmp_path, reader):
    app = create_app(tmp_path, reader)
    yield app
    get_context(app).close()


@pytest.fixture
def host(app):
    return ApiClient(app, get_context(app).host_token)


@pytest.fixture
def table_path(host):
    return host.create_table()


@pytest.fixture
def blank_jpeg():
    Image.new("RGB", (640, 480), "tan").save(buffer := io.BytesIO(), "JPEG")
    return buffer.getvalue()
