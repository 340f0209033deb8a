import pytest

from companion.errors import ConflictError
from companion.rules.hand import RulingKind
from tests.matches import apply_events, create_match, parse_event


def play_hand(events, players="ABC", game="bananagrams"):
    """Return the state of a new hand after the comma-separated `events`."""
    return apply_events(create_match(players, game), f"split,{events}".rstrip(",")).hand


@pytest.mark.parametrize(
    ("player_count", "bunch_count", "peel_count", "final_held_count"),
    [
        (2, 102, 51, 72),
        (3, 81, 27, 48),
        (4, 60, 15, 36),
        (5, 69, 13, 28),
        (6, 54, 9, 24),
        (7, 67, 9, 20),
        (8, 56, 7, 18),
    ],
)
def test_counts_of_a_hand_without_dumps(player_count, bunch_count, peel_count, final_held_count):
    players = "ABCDEFGH"[:player_count]
    initial_hand, final_hand = play_hand("", players), play_hand("peel," * peel_count, players)
    assert (initial_hand.bunch_count, initial_hand.remaining_peel_count) == (
        bunch_count,
        peel_count,
    )
    assert (final_hand.remaining_peel_count, final_hand.held_counts["A"]) == (0, final_held_count)


@pytest.mark.parametrize(
    ("game", "events", "message"),
    [
        ("bananagrams", "set_bunch 2,peel", "too few for a peel"),
        ("bananagrams", "set_bunch 2,dump", "too few for a dump"),
        ("bananagrams", "set_bunch 145", "only 144 tiles"),
        ("bananagrams", "bananas A,rotten 145", "only 144 tiles"),
        ("bananagrams", "bananas A,peel", "Rule on A's call"),
        ("bananagrams", "bananas A,rotten,bananas A", "A is out"),
        ("bananagrams", "bananas A,rotten,dump A", "A is out"),
        ("bananagrams", "bananas Z", "Z is not playing"),
        ("bananagrams", "win", "Nobody has an open call"),
        ("bananagrams", "bananas A,win B", "B has no open call"),
        ("bananagrams", "bananas A,bananas B,win", "name the player"),
        ("bananagrams", "bananas A,win,peel", "No hand"),
        ("bananagrams", "draw", "no turns"),
        ("smoothie", "peel", "no peels"),
        ("smoothie", "dump", "no dumps"),
        ("cafe", "peel", "no peels"),
        ("appletters", "play B", "It is A's turn"),
    ],
)
def test_illegal_event_raises_conflict_error(game, events, message):
    with pytest.raises(ConflictError, match=message):
        play_hand(events, game=game)


@pytest.mark.parametrize(
    ("reports", "peel_count"),
    [
        ([("x", 0), ("y", 1.5)], 1),
        ([("x", 0), ("y", 0.2), ("z", 1.4)], 1),
        ([("x", 0), ("y", 1.6)], 2),
        ([("x", 0), ("x", 0.2)], 2),
        ([("x", 0), ("x", 0.2), ("y", 0.3), ("y", 0.4)], 2),
        ([("x", 0), ("y", 1), ("z", 2)], 2),
        ([(None, 0), (None, 0), ("x", 0)], 3),
        ([("x", 0), ("x", 10), ("y", 0.5)], 2),
    ],
)
def test_peel_reports_from_different_devices_are_merged(reports, peel_count):
    hand = play_hand("")
    for device, timestamp in reports:
        hand = hand.apply_event(parse_event("peel", device=device, timestamp=timestamp))
    assert hand.bunch_count == 81 - 3 * peel_count


def test_duplicate_of_the_last_peel_is_accepted():
    hand = play_hand("set_bunch 3").apply_event(parse_event("peel", device="x"))
    assert hand.apply_event(parse_event("peel", device="y")).bunch_count == 0


def test_rotten_ruling_returns_tiles_and_excludes_the_player_from_peels():
    hand = play_hand("peel,dump A,bananas A,rotten,peel")
    assert (hand.bunch_count, hand.held_counts, hand.eliminated_players) == (
        76 + 24 - 2,
        {"B": 23, "C": 23},
        ["A"],
    )


@pytest.mark.parametrize(
    ("ruling", "bunch_count"), [("rotten", 31), ("rotten 40", 41), ("rotten 144", 144)]
)
def test_returned_tile_count_comes_from_the_ruling_or_else_the_submission(ruling, bunch_count):
    assert play_hand(f"set_bunch 1,bananas A,show 30,{ruling}").bunch_count == bunch_count


@pytest.mark.parametrize(
    ("players", "events", "ruling", "expected_bunch_count"),
    [
        ("ABC", "bananas A,show 48", "rotten", 48),
        ("ABC", "bananas A,show 63", "rotten", 63),
        ("ABC", "bananas A,show 44", "rotten", 44),
        ("ABCDE", "bananas A,show 28", "rotten", 28 + 4),
        ("ABC", "bananas A", "rotten 48", 48),
        ("ABC", "peel,peel,bananas A,show 48", "rotten", 48),
        ("ABC", "set_bunch 60,bananas A,show 48", "rotten", 48),
        ("ABC", "bananas A,show 48", "win", 0),
        ("ABC", "bananas A,show 48", "resume", 0),
        pytest.param("ABC", "bananas A,show 25", "rotten", 69 + 25, id="early call"),
        pytest.param("ABC", "peel,dump,bananas A,show 24", "rotten", 76 + 24, id="counted"),
        pytest.param("ABC", "peel,bananas A,show 48", "resume", 78, id="counted, play on"),
        pytest.param("ABC", "set_bunch 9,bananas A,show 45", "rotten", 54, id="recounted"),
    ],
)
def test_ruling_infers_unreported_peels(players, events, ruling, expected_bunch_count):
    hand = play_hand(events, players).apply_event(parse_event(ruling, infers_peels=True))
    assert hand.bunch_count == expected_bunch_count


def test_inferred_tile_count_is_never_exact():
    hand = play_hand("bananas A,show 45").apply_event(parse_event("resume", infers_peels=True))
    assert (hand.held_counts["A"], hand.get_exact_held_count("A")) == (48, None)


def test_log_from_before_peel_inference_replays_unchanged():
    assert play_hand("bananas A,show 48,rotten," + "peel," * 40).bunch_count == 81 + 48 - 80


def test_last_remaining_player_wins():
    ruling = play_hand("bananas A,rotten,bananas C,rotten").winning_ruling
    assert (ruling.player, ruling.kind) == ("B", RulingKind.LAST_STANDING)


def test_rotten_ruling_in_solitaire_ends_the_hand_without_a_winner():
    hand = play_hand("bananas A,rotten", "A", "solitaire")
    assert (hand.is_over, hand.winning_ruling) == (True, None)


def test_resolving_one_call_leaves_the_other_open():
    assert play_hand("bananas A,bananas B,bananas A,rotten A,win").winning_ruling.player == "B"
    assert [call.player for call in play_hand("bananas A,bananas B,resume A").calls] == ["B"]
    assert not play_hand("bananas A,bananas B,resume").calls


@pytest.mark.parametrize(
    ("game", "earlier_events", "shown_count", "expected_count"),
    [
        ("bananagrams", "peel," * 27, 48, None),
        ("bananagrams", "peel," * 27, 47, "48"),
        ("bananagrams", "", 44, None),
        ("bananagrams", "", 21, None),
        ("bananagrams", "", 63, None),
        ("bananagrams", "", 20, "about 48"),
        ("bananagrams", "peel,", 22, "about 48"),
        ("bananagrams", "set_bunch 0,", 30, "about 48"),
        ("cafe", "dump A,", 21, "23"),
        ("cafe", "dump,", 23, None),
        ("appletters", "", 30, None),
    ],
)
def test_count_mismatch_message(game, earlier_events, shown_count, expected_count):
    hand = play_hand(f"{earlier_events}bananas A,show {shown_count}", game=game)
    expected_message = expected_count and (
        f"The grid has {shown_count} tiles, but by the count A should hold {expected_count}."
    )
    assert hand.describe_count_mismatch(hand.calls[0]) == expected_message


def test_appletters_rotates_turns_and_limits_a_draw_to_the_bunch():
    hand = play_hand("play,draw,set_bunch 2,draw", game="appletters")
    assert (hand.current_player, hand.bunch_count, hand.held_counts) == (
        "A",
        0,
        {"A": 9, "B": 12, "C": 11},
    )


def test_appletters_skips_an_eliminated_player_and_returns_no_tiles():
    hand = play_hand("bananas A,show 12,rotten,play,play", game="appletters")
    assert (hand.current_player, hand.bunch_count) == ("B", 110 - 27)


@pytest.mark.parametrize(
    ("earlier_events", "bunch_count", "expected_held_count"),
    [("split", 75, 23), ("split", 73, 23), ("split,peel,peel", 78, 22), ("split,peel", 78, 22)],
    ids=["two peels", "two peels and a dump", "peel tapped twice", "taps agree"],
)
def test_camera_count_is_attributed_as_peels(earlier_events, bunch_count, expected_held_count):
    event = parse_event(f"set_bunch {bunch_count}", infers_peels=True)
    hand = apply_events(create_match(), earlier_events).apply_event(event).hand
    assert hand.bunch_count == bunch_count
    assert set(hand.held_counts.values()) == {expected_held_count}
    assert hand.estimate_final_count("A") == 48
