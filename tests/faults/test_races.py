"""Concurrent requests from many clients."""

from collections import Counter
from contextlib import ExitStack
from functools import partial

from calibration.serving import read_states
from tests.faults.fault_injection import run_concurrently

CLIENT_COUNT = 12
REPEAT_COUNT = 10


def post_concurrently(server, path, bodies):
    return run_concurrently(*(partial(server.send_request, "POST", path, body) for body in bodies))


def count_statuses(responses):
    return Counter(response.status for response in responses)


def find_accepted_index(responses):
    return [response.status for response in responses].index(200)


def test_concurrent_peels_stop_at_empty_bunch(server, table_path):
    responses = post_concurrently(server, f"{table_path}/events", [{"type": "peel"}] * 40)

    assert count_statuses(responses) == {200: 81 // 3, 409: 40 - 81 // 3}
    assert server.get_json(table_path)["bunch"] == 0


def test_concurrent_retries_are_applied_once(server, table_path):
    dumps = [{"type": "dump", "id": index % 4} for index in range(4 * CLIENT_COUNT)]

    responses = post_concurrently(server, f"{table_path}/events", dumps)

    assert count_statuses(responses) == {200: len(dumps)}
    assert server.get_json(table_path)["bunch"] == 81 - 4 * 2


def test_concurrent_undos_revert_distinct_events(server, table_path):
    for _ in range(5):
        server.post_event(table_path, "peel")

    responses = post_concurrently(server, f"{table_path}/events", [{"type": "undo"}] * CLIENT_COUNT)

    assert count_statuses(responses) == {200: 6, 409: CLIENT_COUNT - 6}
    assert server.get_json(table_path)["hand"] == 0


def test_one_of_concurrent_splits_and_rulings_is_accepted(server):
    table_path, ruling_counts = server.create_table("ABC"), Counter()
    events_path = f"{table_path}/events"
    for hand_number in range(1, REPEAT_COUNT + 1):
        responses = post_concurrently(server, events_path, [{"type": "split"}] * CLIENT_COUNT)
        assert count_statuses(responses) == {200: 1, 409: CLIENT_COUNT - 1}
        server.post_event(table_path, "bananas", player="A")
        rulings = (["win", "rotten", "resume"] * CLIENT_COUNT)[hand_number:][:CLIENT_COUNT]

        responses = post_concurrently(server, events_path, [{"type": ruling} for ruling in rulings])

        assert count_statuses(responses) == {200: 1, 409: CLIENT_COUNT - 1}
        accepted_ruling = rulings[find_accepted_index(responses)]
        ruling_counts[accepted_ruling] += 1
        state = server.get_json(table_path)
        assert (state["hand"], state["wins"]["A"]) == (hand_number, ruling_counts["win"])
        assert state["out"] == (["A"] if accepted_ruling == "rotten" else [])
        if accepted_ruling != "win":
            server.post_event(table_path, "abandon")
            ruling_counts["abandon"] += 1
    del ruling_counts["resume"]
    history = server.get_json("/api/history")["hands"]
    assert Counter(entry["ruling"] for entry in history) == ruling_counts


def test_one_of_two_concurrent_callers_wins(server, table_path):
    players, events_path = "AB" * 6, f"{table_path}/events"
    post_concurrently(
        server, events_path, [{"type": "bananas", "player": name} for name in players]
    )
    assert sorted(call["player"] for call in server.get_json(table_path)["calls"]) == ["A", "B"]

    wins = [{"type": "win", "player": name} for name in players]
    responses = post_concurrently(server, events_path, wins)

    assert count_statuses(responses) == {200: 1, 409: 11}
    winner = players[find_accepted_index(responses)]
    assert server.get_json(table_path)["wins"] == {"A": 0, "B": 0, "C": 0} | {winner: 1}


def test_one_of_concurrent_corrections_to_a_reading_is_applied(server, table_path):
    server.post_event(table_path, "bananas", player="A")
    inspection = server.post_json(f"{table_path}/typed", {"grid": "CAT"})["calls"][0]["inspection"]
    letters = "BEFHMOPRSV"
    corrections = [{"type": "tile", "cell": [0, 0], "letter": letter} for letter in letters]

    path = f"{table_path}/corrections?exhibit={inspection['id']}"
    responses = post_concurrently(server, path, corrections)

    assert count_statuses(responses) == {200: 1, 409: len(letters) - 1}
    words = server.get_json(table_path)["calls"][0]["inspection"]["words"]
    assert [word["word"] for word in words] == [f"{letters[find_accepted_index(responses)]}AT"]


def test_requests_concurrent_with_table_deletion_leave_no_data(server, photo_bytes):
    for _ in range(REPEAT_COUNT // 2):
        table_path = server.create_table("AB")
        server.post_event(table_path, "split")
        server.post_event(table_path, "bananas", player="A")
        # A request gets 404 if it follows the deletion, and a submission 409 if it follows the win.
        cases = [
            (("POST", f"{table_path}/photo", photo_bytes), {200, 404, 409}),
            (("POST", f"{table_path}/typed", {"grid": "CAT"}), {200, 404, 409}),
            (("POST", f"{table_path}/events", {"type": "win"}), {200, 404}),
            (("GET", table_path), {200, 404}),
            (("GET", "/api/games"), {200}),
            (("GET", "/api/history"), {200}),
            (("DELETE", table_path), {200}),
        ]

        responses = run_concurrently(
            *(partial(server.send_request, *request) for request, _ in cases)
        )

        for (request, allowed_statuses), response in zip(cases, responses, strict=True):
            assert response.status in allowed_statuses, request[:2]
        assert server.send_request("GET", table_path).status == 404
    assert server.get_json("/api/history")["hands"] == []
    assert server.get_json("/api/standings")["games"] == []


def test_each_stream_ends_on_final_state_of_its_table(server):
    dump_counts = {server.create_table("AB"): dump_count for dump_count in (5, 10, 15)}
    with ExitStack() as stack:
        streams = [
            (path, stack.enter_context(server.open_response("GET", f"{path}/stream")))
            for path in [*dump_counts] * 4
        ]
        run_concurrently(*(partial(server.post_event, path, "split") for path in dump_counts))
        run_concurrently(
            *(
                partial(server.post_event, path, "dump")
                for path, dump_count in dump_counts.items()
                for _ in range(dump_count)
            )
        )

        for path, stream in streams:
            final_state, versions = server.get_json(path), []
            for state in read_states(stream):
                versions.append(state["version"])
                if state["version"] >= final_state["version"]:
                    break
            assert (state, versions) == (final_state, sorted(versions))
            assert state["bunch"] == 102 - 2 * dump_counts[path]
