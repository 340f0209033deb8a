"""Stalled, truncated and abandoned connections."""

from contextlib import ExitStack
from functools import partial

from calibration.serving import read_states
from companion.services.event_bus import MAX_SUBSCRIPTIONS
from companion.services.photo_executor import MAX_PENDING_PHOTOS, WORKER_COUNT
from companion.web.server import EVENT_THREAD_COUNT
from tests.faults.fault_injection import PartialUpload, run_concurrently, wait_until

SERVER_THREAD_COUNT = MAX_SUBSCRIPTIONS + MAX_PENDING_PHOTOS + EVENT_THREAD_COUNT


def test_stalled_uploads_block_no_request_and_can_finish(
    server, table_path, photo_bytes, photo_rows
):
    uploads = [
        PartialUpload(server, "/api/check", len(photo_bytes)).send_bytes(photo_bytes[:1000])
        for _ in range(SERVER_THREAD_COUNT + 10)
    ]

    assert server.post_event(table_path, "peel")["bunch"] == 78
    verdict = server.post_json("/api/check", photo_bytes)
    assert verdict["grid"] == photo_rows

    resumed_upload = uploads.pop()
    for upload in uploads:
        upload.close()
    for offset in range(1000, len(photo_bytes), 5000):
        resumed_upload.send_bytes(photo_bytes[offset : offset + 5000])
    assert resumed_upload.read_response().json == verdict


def test_truncated_upload_changes_no_state(server, table_path, photo_bytes):
    expected_state = server.post_event(table_path, "bananas", player="A")
    expected_choices = server.get_json("/api/choices")
    # Each body is valid, so only its Content-Length shows that it was truncated.
    bodies = {
        f"{table_path}/photo": photo_bytes,
        f"{table_path}/events": b'{"type": "win"}',
        "/api/word-lists?name=half": b"cat\n" * 500_000,
    }

    for path, body in bodies.items():
        PartialUpload(server, path, len(body) + 1).send_bytes(body).close()
    # Photos are processed in order, so a queued truncated photo would finish before these do.
    run_concurrently(*[partial(server.post_json, "/api/check", photo_bytes)] * WORKER_COUNT)

    assert server.get_json(table_path) == expected_state
    assert server.get_json("/api/choices") == expected_choices


def test_disconnected_upload_releases_its_queue_slot(server, photo_bytes, photo_rows):
    for _ in range(MAX_PENDING_PHOTOS + 5):
        PartialUpload(server, "/api/check", len(photo_bytes)).send_bytes(photo_bytes).close()

    def is_queue_empty():
        post_invalid_photo = partial(server.send_request, "POST", "/api/check", b"not a photo")
        responses = run_concurrently(*[post_invalid_photo] * MAX_PENDING_PHOTOS)
        return {response.status for response in responses} == {400}

    wait_until(is_queue_empty)
    assert server.post_json("/api/check", photo_bytes)["grid"] == photo_rows


def test_events_succeed_at_stream_limit_and_closed_streams_are_released(server, table_path):
    def open_stream(stack):
        return stack.enter_context(server.open_response("GET", f"{table_path}/stream"))

    with ExitStack() as stack:
        streams = [read_states(open_stream(stack)) for _ in range(MAX_SUBSCRIPTIONS)]
        assert [next(states)["bunch"] for states in streams] == [81] * MAX_SUBSCRIPTIONS
        response = server.send_request("GET", f"{table_path}/stream")
        server.post_event(table_path, "peel")
        assert [next(states)["bunch"] for states in streams] == [78] * MAX_SUBSCRIPTIONS
    assert (response.status, response.json["error"]) == (429, "200 pages are open already.")
    with ExitStack() as stack:
        for _ in range(MAX_SUBSCRIPTIONS):
            wait_until(lambda: open_stream(stack).status == 200)


def test_host_can_restore_backup_larger_than_other_uploads(server, table_path):
    backup = server.send_request("GET", "/api/backup").body
    server.post_event(table_path, "peel")
    # SQLite ignores the bytes after its last page.
    response = server.send_request("POST", "/api/backup", backup + bytes(160_000_000))
    assert (response.status, server.get_json(table_path)["bunch"]) == (200, 81)
