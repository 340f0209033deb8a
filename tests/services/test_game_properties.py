"""Random event sequences through GameService and a real database, compared with the rules."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from companion.errors import InvalidInputError
from companion.services.game import GameService
from companion.store.database import Database
from tests.matches import create_match, parse_event

TILE_COUNT = 144
PLAYERS = st.sampled_from("ABCD")
# Repeated entries are drawn more often.
PLAYER_EVENT_TYPES = (
    *("peel", "dump", "dump", "bananas", "bananas", "rotten", "rotten", "resume", "win"),
    *("award", "join", "leave"),
)


class AttributedEventMachine(RuleBasedStateMachine):
    """Every event names its player, and none overrides a tile count."""

    @initialize(player_count=st.integers(2, 8))
    def create_table(self, player_count):
        self.data_directory = Path(tempfile.mkdtemp())
        self.open_database()
        match = create_match("ABCDEFGH"[:player_count], wins_needed=2)
        self.table_id = self.games.create_table(match).id
        self.undo_stack, self.timestamp = [], 0.0

    def open_database(self):
        self.database = Database(self.data_directory)
        self.games = GameService(self.database)

    def teardown(self):
        if hasattr(self, "data_directory"):
            self.database.close()
            shutil.rmtree(self.data_directory)

    @property
    def match(self):
        return self.games.tables.get(self.table_id).match

    def get_state(self):
        return self.match, self.games.history.list_standings()

    def check_event(self, text, **event_fields):
        """Assert that the service accepts or rejects the event exactly as the rules do."""
        self.timestamp += 0.5
        event = parse_event(text, timestamp=self.timestamp, **event_fields)
        previous_match, previous_state = self.match, self.get_state()
        try:
            expected_match = previous_match.apply_event(event)
        except InvalidInputError as expected_error:
            with pytest.raises(type(expected_error)):
                self.games.record_event(self.table_id, event)
            assert self.get_state() == previous_state
            return
        self.games.record_event(self.table_id, event)
        assert self.match == expected_match
        if not previous_match.is_duplicate(event):
            self.undo_stack.append(previous_state)

    @precondition(lambda self: not self.match.has_active_hand)
    @rule()
    def start_hand(self):
        if self.match.champion:
            self.check_event("rematch")
        self.check_event("split")
        assert self.match.has_active_hand

    @rule(event_type=st.sampled_from(PLAYER_EVENT_TYPES), player=PLAYERS)
    def record_player_event(self, event_type, player):
        self.check_event(event_type, player=player)

    @rule(player=PLAYERS, ruling=st.sampled_from(["rotten", "win"]))
    def record_call_and_ruling(self, player, ruling):
        self.check_event("bananas", player=player)
        self.check_event(ruling, player=player)

    @rule(player=PLAYERS, peel_count=st.integers(1, 30), device=st.sampled_from([None, "x", "y"]))
    def record_peels(self, player, peel_count, device):
        for _ in range(peel_count):
            self.check_event("peel", player=player, device=device)

    @precondition(lambda self: self.undo_stack)
    @rule()
    def check_undo_restores_previous_state(self):
        self.games.record_event(self.table_id, parse_event("undo"))
        assert self.get_state() == self.undo_stack.pop()

    @rule()
    def check_restart_preserves_state(self):
        expected_state = self.get_state()
        self.database.close()
        self.open_database()
        assert self.get_state() == expected_state

    @invariant()
    def check_tile_counts(self):
        if hand := self.match.hand:
            assert hand.bunch_count + sum(hand.held_counts.values()) == TILE_COUNT
            assert 0 <= hand.bunch_count <= TILE_COUNT


class UnattributedEventMachine(AttributedEventMachine):
    """Adds events that name no player, or that carry an arbitrary tile count."""

    @rule(
        event_type=st.sampled_from(
            ["peel", "dump", "dump", "set_bunch", "rotten", "resume", "abandon"]
        ),
        tile_count=st.integers(0, 200),
    )
    def record_unattributed_event(self, event_type, tile_count):
        self.check_event(event_type, tile_count=tile_count)

    @rule(player=PLAYERS, tile_count=st.integers(0, 200))
    def record_rotten_banana_with_count(self, player, tile_count):
        self.check_event("bananas", player=player)
        self.check_event("rotten", player=player, tile_count=tile_count)

    @invariant()
    def check_tile_counts(self):
        assert self.match.hand is None or 0 <= self.match.hand.bunch_count <= TILE_COUNT


TestAttributedEvents = AttributedEventMachine.TestCase
TestUnattributedEvents = UnattributedEventMachine.TestCase
TestAttributedEvents.settings = TestUnattributedEvents.settings = settings(
    max_examples=40, stateful_step_count=30
)
