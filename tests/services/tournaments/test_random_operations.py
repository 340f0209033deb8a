from itertools import chain
from random import Random

import pytest

from companion.errors import InvalidInputError
from companion.rules.tournament.plan import Format
from companion.rules.tournament.progression import is_tournament_over


def choose_operation(club, random, new_name):
    """Return a random operation, which may be invalid, as a function and its arguments."""
    tournament, service, roster = club.get_tournament(), club.service, club.roster
    name, other_name = random.choices([item.name for item in tournament.entrants.values()], k=2)
    round_ = random.choice([tournament.current_round, *tournament.rounds[-2:]])
    table = random.choice(round_.tables)
    seated_name = tournament.entrants[random.choice(table.entrant_ids)].name
    event = random.choice(["split", "split", f"award {seated_name}", "undo"])
    return random.choice(
        [
            (roster.add_entrants, club.id, [new_name]),
            (roster.withdraw_entrant, club.id, name),
            (roster.reinstate_entrant, club.id, name),
            (roster.remove_entrant, club.id, name),
            (roster.rename_entrant, club.id, name, new_name),
            (roster.set_sitting_out, club.id, name, round_.number),
            (service.swap_entrants, club.id, name, other_name),
            (service.reseat_round, club.id),
            (service.end_round, club.id, round_.number),
            (service.seat_next_round, club.id),
            *[(service.enter_result, club.id, round_.number, table.number, {seated_name: 1})] * 2,
            *[(club.record_events, tournament.current_round.tables[0].number, event)] * 3,
        ]
    )


@pytest.mark.slow
@pytest.mark.parametrize("format_name", Format)
def test_random_operations_keep_a_valid_seating_and_the_tournament_can_finish(club, format_name):
    for seed in range(25):
        random = Random(seed)
        names = [f"P{index}" for index in range(random.randint(2, 13))]
        club.create_tournament(names, format_name, table_size=random.randint(2, 4), round_count=2)
        for step in range(30):
            before = club.get_tournament()
            function, *arguments = choose_operation(club, random, f"N{seed}-{step}")
            try:
                function(*arguments)
            except InvalidInputError:
                assert club.get_tournament() == before
            tables = list(club.get_seating().values())
            assert len(set(chain(*tables))) == sum(map(len, tables))
            assert min(map(len, tables)) >= 2
            if not club.get_tournament().current_round.has_started:
                assert max(map(len, tables)) - min(map(len, tables)) <= 1
        for entrant in club.get_tournament().entrants.values():
            club.roster.reinstate_entrant(club.id, entrant.name)
        while not is_tournament_over(tournament := club.get_tournament()):
            for number, names in club.get_seating().items():
                club.service.enter_result(club.id, len(tournament.rounds), number, {names[0]: 1})
            if not is_tournament_over(club.get_tournament()):
                club.seat_next_round()
