import pytest

from companion.errors import InvalidInputError
from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.game import APPLETTERS, GAMES, PAIRS_IN_PEARS, Corners
from companion.rules.reading import Doubt, DoubtKind
from companion.rules.verdict import compute_verdict
from tests.readings import make_photo_reading, make_typed_reading

PAIR = "CAT ..O ..E"
CENTERED_PAIR = ".B. DOG .X."
BRANCHED = "CATS .R.. .T.."
FOUR_PLAYER_PAIRS = PAIRS_IN_PEARS.with_options(player_count=4)


def make_disconnected_reading(*grids):
    return make_typed_reading(" . ".join(grids))


def judge_reading(reading, game):
    """Return the outcome of `reading` in `game`, and the kinds of its faults."""
    verdict = compute_verdict(reading, load_bundled_dictionary(), game=game)
    return verdict.outcome, [fault.kind for fault in verdict.faults]


@pytest.mark.parametrize(
    ("name", "expected_sizes"),
    [
        ("bananagrams", {2: 21, 4: 21, 5: 15, 6: 15, 7: 11, 8: 11}),
        ("smoothie", {2: 72, 5: 28, 8: 18}),
        ("cafe", {2: 21, 6: 21}),
        ("solitaire", {1: 21}),
        ("challenge", {2: 21, 8: 11}),
        ("pairs-in-pears", {2: 52, 3: 34, 4: 26}),
        ("appletters", {2: 9, 6: 9}),
    ],
)
def test_deal_size_and_player_count_limits(name, expected_sizes):
    game = GAMES[name]
    assert {
        player_count: game.get_deal_size(player_count) for player_count in expected_sizes
    } == expected_sizes
    for player_count in (min(expected_sizes) - 1, max(expected_sizes) + 1):
        with pytest.raises(InvalidInputError, match=game.title):
            game.get_deal_size(player_count)


@pytest.mark.parametrize("name", ["bananagrams", "smoothie", "cafe", "solitaire", "challenge"])
def test_crossword_games_require_one_connected_grid_of_valid_words(name):
    assert judge_reading(make_typed_reading(BRANCHED), GAMES[name]) == ("valid", [])
    assert judge_reading(make_typed_reading("CAT ..I ..Z"), GAMES[name]) == (
        "invalid",
        ["bad_word"],
    )
    assert judge_reading(make_disconnected_reading(PAIR, CENTERED_PAIR), GAMES[name]) == (
        "invalid",
        ["in_pieces"],
    )


def test_challenge_rejects_two_letter_words():
    assert judge_reading(make_typed_reading("CAT ..O"), GAMES["bananagrams"]) == ("valid", [])
    assert judge_reading(make_typed_reading("CAT ..O"), GAMES["challenge"]) == (
        "invalid",
        ["short_word"],
    )


@pytest.mark.parametrize(
    ("grids", "expected_faults"),
    [
        ([PAIR, CENTERED_PAIR], []),
        ([PAIR, CENTERED_PAIR, "Q.Z"], []),
        ([PAIR], ["too_few_pairs"]),
        ([PAIR, "CAT ..O"], ["short_word"]),
        ([PAIR, "CAT ..I ..Z"], ["bad_word"]),
        ([PAIR, CENTERED_PAIR, "DOG"], ["not_a_pair"]),
        ([PAIR, "CAT A.O R.E"], ["not_a_pair", "too_few_pairs"]),
    ],
)
def test_pairs_faults(grids, expected_faults):
    assert judge_reading(make_disconnected_reading(*grids), FOUR_PLAYER_PAIRS) == (
        "invalid" if expected_faults else "valid",
        expected_faults,
    )


@pytest.mark.parametrize(
    ("player_count", "expected_outcomes"),
    [
        (2, ["invalid", "invalid", "invalid", "valid"]),
        (3, ["invalid", "invalid", "valid", "valid"]),
        (4, ["invalid", "valid", "valid", "valid"]),
        (None, ["invalid", "unsure", "unsure", "valid"]),
    ],
)
def test_required_pair_count_depends_on_player_count(player_count, expected_outcomes):
    game = PAIRS_IN_PEARS.with_options(player_count=player_count)
    assert [
        judge_reading(make_photo_reading(*[PAIR] * pair_count, loose="QZ"), game)[0]
        for pair_count in (1, 2, 3, 4)
    ] == expected_outcomes


@pytest.mark.parametrize(
    ("rows", "forward_faults", "either_way_faults"),
    [
        ("CAT.. ..O.. ..EAR", [], []),
        ("..CAT ....O ..TAP", [], []),
        ("..CAT ....O .PMUP", ["bad_word"], []),
        ("CAT ..X ..Z", ["bad_word"], ["bad_word"]),
        (BRANCHED, ["branch"], ["branch"]),
        ("CAT A.O POP", ["loop"], ["loop"]),
        ("CAT.DOG", ["in_pieces"], ["in_pieces"]),
    ],
)
def test_worm_faults(rows, forward_faults, either_way_faults):
    for corners, expected_faults in (
        (Corners.FORWARD, forward_faults),
        (Corners.EITHER_WAY, either_way_faults),
    ):
        game = APPLETTERS.with_options(corners=corners)
        assert judge_reading(make_typed_reading(rows), game) == (
            "invalid" if expected_faults else "valid",
            expected_faults,
        )


def test_branch_fault_names_its_letter_and_cell():
    (fault,) = compute_verdict(
        make_typed_reading(BRANCHED), load_bundled_dictionary(), game=APPLETTERS
    ).faults
    assert fault.cells == ((0, 1),)
    assert fault.sentence == "The worm branches at the A in row 1, column 2, which touches 3 tiles."


@pytest.mark.parametrize(
    ("kind", "expected_outcome"), [(DoubtKind.LETTER, "invalid"), (DoubtKind.JOIN, "unsure")]
)
@pytest.mark.parametrize(
    ("game", "rows"), [(APPLETTERS, BRANCHED), (FOUR_PLAYER_PAIRS, "CAT A.O R.E")]
)
def test_shape_fault_is_uncertain_only_if_a_doubt_could_change_the_shape(
    game, rows, kind, expected_outcome
):
    reading = make_photo_reading(rows, doubts=[Doubt(kind, "?", (0, 1))])
    assert judge_reading(reading, game)[0] == expected_outcome


def test_too_few_pairs_is_uncertain_if_the_reading_has_a_doubt():
    doubt = Doubt(DoubtKind.LETTER, "Is that an A?", (0, 1))

    assert judge_reading(make_photo_reading(PAIR), FOUR_PLAYER_PAIRS) == (
        "invalid",
        ["too_few_pairs"],
    )
    assert judge_reading(make_photo_reading(PAIR, doubts=[doubt]), FOUR_PLAYER_PAIRS) == (
        "unsure",
        ["too_few_pairs"],
    )


def test_doubt_on_one_grid_makes_shape_faults_of_all_grids_uncertain():
    doubt = Doubt(DoubtKind.MISSED_TILE, "Is there a tile here?", (1, 2))
    assert judge_reading(
        make_photo_reading("CAT", "EAR", PAIR, doubts=[doubt]), FOUR_PLAYER_PAIRS
    ) == ("unsure", ["not_a_pair", "not_a_pair", "too_few_pairs"])


def test_corners_option_is_rejected_unless_the_shape_is_a_worm():
    with pytest.raises(InvalidInputError, match="no corners"):
        PAIRS_IN_PEARS.with_options(corners=Corners.EITHER_WAY)


def test_invalid_word_in_an_incomplete_pair_is_uncertain_if_a_tile_may_be_missing():
    doubt = Doubt(DoubtKind.MISSED_TILE, "Is there a tile after CAT?", (0, 3), ("",))
    faults = ["bad_word", "not_a_pair", "too_few_pairs"]

    assert judge_reading(make_photo_reading(PAIR, "MYL", doubts=[doubt]), FOUR_PLAYER_PAIRS) == (
        "unsure",
        faults,
    )
    assert judge_reading(make_photo_reading(PAIR, "MYL"), FOUR_PLAYER_PAIRS) == ("invalid", faults)


@pytest.mark.parametrize(
    ("kind", "other_rows"), [(DoubtKind.POOR_PHOTO, "CAT ..O"), (DoubtKind.LETTER, "DOG")]
)
def test_whole_grid_doubt_makes_faults_of_other_grids_uncertain(kind, other_rows):
    reading = make_photo_reading(PAIR, other_rows, doubts=[Doubt(kind, "?")])

    assert judge_reading(reading, FOUR_PLAYER_PAIRS)[0] == "unsure"
