"""Routes that download and restore a backup."""

import os
import time
from contextlib import ExitStack

from flask import Blueprint, Response, request
from werkzeug.wsgi import FileWrapper

from companion.web.context import context
from companion.web.views import JsonObject

BACKUP_PATH = "/api/backup"
MAX_BACKUP_BYTES = 100 * 10**9

blueprint = Blueprint("backups", __name__)


@blueprint.get(BACKUP_PATH)
def download_backup() -> Response:
    resources = ExitStack()
    file = resources.enter_context(context.data.backups.open_backup())
    response = Response(FileWrapper(file), mimetype="application/vnd.sqlite3")
    response.content_length = os.fstat(file.fileno()).st_size
    file_name = time.strftime("bananagrams-%Y-%m-%d.sqlite3")
    response.headers.set("Content-Disposition", "attachment", filename=file_name)
    response.call_on_close(resources.close)
    return response


@blueprint.post(BACKUP_PATH)
def restore_backup() -> JsonObject:
    request.max_content_length = MAX_BACKUP_BYTES
    context.data.restore_backup(request.stream)
    return {"tables": len(context.games.tables.list_names())}
