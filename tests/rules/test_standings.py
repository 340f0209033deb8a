from companion.rules.hand import RulingKind
from companion.rules.standings import Player, ResultGroup, compute_standings

ANN, BOB = Player(1, "Ann"), Player(2, "Bob")


def make_group(ruling, seconds, word_count=None, *, player=ANN, champion=None, result_count=1):
    participants = frozenset(() if ruling is RulingKind.ROTTEN else (ANN, BOB))
    timestamps = [0.0] * result_count
    return ResultGroup(
        "cafe", ruling, player, participants, champion, timestamps, seconds, word_count
    )


def test_only_win_rulings_set_personal_bests():
    groups = [
        make_group(RulingKind.WIN, 300, 3),
        make_group(RulingKind.WIN, 200, 2),
        make_group(RulingKind.WIN, 250),
        make_group(RulingKind.ROTTEN, 50, 1),
        make_group(RulingKind.LAST_STANDING, 60, champion=ANN),
    ]
    standing, _ = compute_standings(groups, [("cafe", ANN, "BANANA"), ("cafe", ANN, "PEEL")])
    assert (standing.win_count, standing.match_count, standing.rotten_count) == (4, 1, 1)
    assert (standing.fastest_seconds, standing.fewest_words) == (200, 2)
    assert standing.longest_word == "BANANA"


def test_standings_are_ranked_by_matches_before_hands():
    groups = [
        make_group(RulingKind.AWARD, 1, result_count=9),
        make_group(RulingKind.AWARD, 1, player=BOB, champion=BOB),
    ]
    assert [(item.player, item.win_rate) for item in compute_standings(groups)] == [
        (BOB, 0.1),
        (ANN, 0.9),
    ]
