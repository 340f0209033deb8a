import pytest

from companion.errors import ConflictError, InvalidInputError
from tests.matches import apply_events, create_match, parse_event


def play_winning_hands(match, winners):
    return apply_events(match, ",".join(f"split,bananas {winner},win" for winner in winners))


@pytest.mark.parametrize(
    ("settings", "winners", "expected_champion"),
    [
        ({"wins_needed": 2}, "AB", None),
        ({"wins_needed": 2}, "ABCB", "B"),
        ({}, "AAAAAA", None),
        ({"best_of": 3}, "AA", "A"),
        ({"best_of": 5}, "AAB", None),
        ({"best_of": 5}, "ABCAA", "A"),
        ({"best_of": 3}, "ABC", None),
        ({"best_of": 3}, "ABCC", "C"),
    ],
)
def test_champion_depends_on_settings_and_winners(settings, winners, expected_champion):
    assert play_winning_hands(create_match(**settings), winners).champion == expected_champion


def test_best_of_champion_must_pass_the_players_who_left():
    match = play_winning_hands(create_match("ABCD", best_of=5), "AABB")
    match = apply_events(match, "leave A,leave B")
    champions = [play_winning_hands(match, winners).champion for winners in ("C", "CC", "CCC")]
    assert champions == [None, None, "C"]


def test_split_after_the_match_is_won_requires_a_rematch():
    match = play_winning_hands(create_match(wins_needed=1), "A")
    with pytest.raises(ConflictError, match="start a rematch"):
        apply_events(match, "split")
    rematch = apply_events(match, "rematch,split")
    assert (rematch.win_counts, rematch.champion, rematch.hand_count) == (
        {"A": 0, "B": 0, "C": 0},
        None,
        2,
    )


def test_player_who_leaves_and_rejoins_keeps_their_wins():
    match = apply_events(play_winning_hands(create_match("ABCD"), "A"), "leave A,join E,join A")
    assert match.win_counts == {"B": 0, "C": 0, "D": 0, "E": 0, "A": 1}
    assert match.deal_sizes == dict.fromkeys("ABCDE", 15)


@pytest.mark.parametrize(
    "events", ["split,join D", "split,leave A", "split,split", "split,rematch"]
)
def test_event_is_rejected_during_an_active_hand(events):
    with pytest.raises(ConflictError, match="finish it first"):
        apply_events(create_match(), events)


@pytest.mark.parametrize(
    ("players", "game", "handicaps", "message"),
    [
        ("A", "bananagrams", {}, "2 to 8 players"),
        ("ABCDEFG", "cafe", {}, "2 to 6 players"),
        (["O'Neil", "O’NEIL"], "bananagrams", {}, "same name"),
        (["A", "\u200b"], "bananagrams", {}, "visible character"),
        ("Aa", "bananagrams", {}, "same name"),
        ("AB", "bananagrams", {"Z": 1}, "Z has a handicap"),
        ("AB", "bananagrams", {"A": -21}, "at least one tile"),
        ("AB", "smoothie", {"A": 1}, "takes 145 tiles"),
    ],
)
def test_invalid_players_or_handicaps_are_rejected(players, game, handicaps, message):
    with pytest.raises(InvalidInputError, match=message):
        create_match(players, game, handicaps=handicaps)


def test_latest_house_word_event_takes_precedence():
    settings = (
        create_match()
        .apply_event(parse_event("ban", word="qi"))
        .apply_event(parse_event("allow", word="QI"))
        .settings
    )
    assert (settings.allowed, settings.banned) == ({"QI"}, set())


def test_first_turn_rotates_between_appletters_hands():
    assert (
        apply_events(create_match(game="appletters"), "split,abandon,split").hand.current_player
        == "B"
    )
