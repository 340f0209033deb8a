"""Events that arrive after the state that their sender saw has changed."""

import pytest

from tests.web.api_client import assert_error, get_inspection

NOT_COUNTED = "That tap was not counted: this screen had not yet seen"
OFFLINE_MS = 60_000


@pytest.mark.parametrize(
    ("seen_events", "unseen_events", "late_event", "expected_changes"),
    [
        ("split,peel", "bananas B,win", "undo", "B's call and B's win."),
        ("split,peel,peel", "undo", "undo", "an undo."),
        ("split,peel", "undo,peel", "undo", "an undo and a peel."),
        ("split,bananas A", "resume,bananas A", "win A", "A's play-on ruling and A's call."),
        ("split,bananas A", "undo,bananas A", "win", "an undo and A's call."),
        ("split,bananas A", "resume,bananas B", "rotten", "A's play-on ruling and B's call."),
        ("split,bananas A", "rotten,bananas B", "resume", "A's rotten banana and B's call."),
        ("split,bananas A,bananas B", "rotten A", "rotten A", "A's rotten banana."),
        ("split", "bananas A,resume", "bananas A", "A's call and A's play-on ruling."),
        ("split", "bananas A,undo", "bananas A", "A's call and an undo."),
        ("split", "bananas B", "award A", "B's call."),
        ("split", "bananas B", "abandon", "B's call."),
        ("split", "abandon,split", "peel", "a hand with no winner and a split."),
        ("split", "undo,split", "peel", "an undo and a split."),
        ("split,award A", "split,award B", "split", "a split and B's win."),
        ("split,award A", "undo,award B", "rematch", "an undo and B's win."),
        ("split", "peel,peel,dump,award A", "dump", "earlier taps, a peel, a dump and A's win."),
    ],
)
def test_stale_event_is_refused_with_what_changed(
    host, table_path, seen_events, unseen_events, late_event, expected_changes
):
    version = host.post_events(table_path, seen_events)["version"]
    expected_state = host.post_events(table_path, unseen_events)
    body = dict(zip(["type", "player"], late_event.split(), strict=False)) | {"version": version}
    response = host.post(f"{table_path}/events", body)
    assert_error(response, 409, f"{NOT_COUNTED} {expected_changes}")
    assert host.get(table_path).json == expected_state


@pytest.mark.parametrize(
    ("seen_events", "unseen_events", "late_event", "field", "expected_value"),
    [
        ("split", "peel,dump", "peel", "bunch", 73),
        ("split", "peel,bananas B", "bananas A", "undo_label", "A's call"),
        ("split,bananas A", "bananas B,rotten B", "win A", "winner", "A"),
        ("split,peel", "dump,undo", "undo", "bunch", 81),
        ("split,award A", "join D", "split", "hand", 2),
    ],
)
def test_event_is_accepted_if_its_subject_is_unchanged(
    host, table_path, seen_events, unseen_events, late_event, field, expected_value
):
    version = host.post_events(table_path, seen_events)["version"]
    host.post_events(table_path, unseen_events)
    body = dict(zip(["type", "player"], late_event.split(), strict=False)) | {"version": version}
    assert host.post(f"{table_path}/events", body).json[field] == expected_value


@pytest.mark.parametrize(
    "unseen_events", ["resume,bananas A", "bananas B"], ids=["call", "reading"]
)
def test_late_ruling_photo_and_correction_do_not_reach_another_grid(
    host, table_path, blank_jpeg, unseen_events
):
    host.post_events(table_path, "split,bananas A")
    seen_response = host.post(f"{table_path}/typed", {"grid": "CAT"})
    host.post_events(table_path, unseen_events)
    expected_state = host.post(f"{table_path}/typed", {"grid": "XQZ"}, player="A").json
    seen = {"player": "A", "version": seen_response.json["version"]}
    exhibit = get_inspection(seen_response)["id"]
    for response in (
        host.post_event(table_path, "win", **seen),
        host.post(f"{table_path}/photo", blank_jpeg, **seen),
        host.post(f"{table_path}/corrections", {"type": "turn"}, exhibit=exhibit, **seen),
    ):
        assert_error(response, 409, "A's call and A's reading." if "A" in unseen_events else "B's")
    assert host.get(table_path).json == expected_state


def test_retry_of_accepted_event_is_not_stale(host, table_path):
    version = host.post_events(table_path, "split,peel,peel")["version"]
    responses = [host.post_event(table_path, "undo", id="u", version=version) for _ in range(2)]
    assert [response.json["bunch"] for response in responses] == [78, 78]


def test_future_version_is_refused(host, table_path):
    assert_error(host.post_event(table_path, "split", version=5), 409, "at most 0; got 5.")


def test_undo_label_names_the_event(host, table_path):
    assert host.post_events(table_path, "split,bananas B,win")["undo_label"] == "B's win"


def test_repeated_turn_is_refused_after_a_full_round(host):
    table_path = host.create_table("AB", game="appletters")
    version = host.post_events(table_path, "split")["version"]
    host.post_events(table_path, "play A,play B")
    assert_error(host.post_event(table_path, "play", player="A", version=version), 409, "B's turn")


@pytest.mark.parametrize(
    ("unseen_events", "expected_bunch"),
    [
        ([{"type": "set_bunch", "tiles": 50}], 50),
        ([{"type": "bananas", "player": "A"}], 78),
        # All three players drew, and A's 22 tiles went back.
        ([{"type": "bananas", "player": "A"}, {"type": "rotten"}], 78 + 22),
    ],
)
def test_late_peel_counts_as_of_its_tap(host, table_path, unseen_events, expected_bunch):
    version = host.post_events(table_path, "split")["version"]
    for event in unseen_events:
        state_before = host.post(f"{table_path}/events", event).json
    state = host.post_event(table_path, "peel", version=version, delay_ms=OFFLINE_MS).json
    assert (state["bunch"], state["undoes"]) == (expected_bunch, "peel")
    assert host.post_events(table_path, "undo")["bunch"] == state_before["bunch"]


def test_late_report_of_another_devices_peel_is_not_counted_again(host, table_path):
    seen = {"version": host.post_events(table_path, "split")["version"], "delay_ms": OFFLINE_MS}
    host.post_event(table_path, "peel", device="x", **seen)
    host.post_event(table_path, "peel", device="x")
    assert host.post_event(table_path, "peel", device="y", **seen).json["bunch"] == 75
    host.post_events(table_path, "undo,undo")
    assert host.post_event(table_path, "peel", device="z", **seen).status_code == 409


def test_late_bunch_count_does_not_overwrite_a_later_peel(host, table_path):
    version = host.post_events(table_path, "split")["version"]
    host.post_events(table_path, "peel")
    count = {"tiles": 60, "version": version}
    assert_error(
        host.post_event(table_path, "set_bunch", delay_ms=OFFLINE_MS, **count), 409, "peel"
    )
    assert host.post_event(table_path, "set_bunch", **count).json["bunch"] == 60


def test_late_bunch_count_is_not_superseded_by_a_duplicate_peel(host, table_path):
    host.post_events(table_path, "split")
    version = host.post_event(table_path, "peel", device="x", delay_ms=OFFLINE_MS).json["version"]
    host.post_event(table_path, "peel", device="y", delay_ms=OFFLINE_MS - 500)
    count = {"tiles": 60, "version": version, "delay_ms": OFFLINE_MS + 10_000}
    response = host.post_event(table_path, "set_bunch", **count)
    assert (response.status_code, response.json.get("bunch")) == (200, 60)
