"""Several devices whose events are delayed, repeated and reordered, against an independent model.

The model identifies a hand, call or reading by the ID of the event that created it. It does not
use versions, which are what is being tested.
"""

import tempfile
from copy import replace
from dataclasses import dataclass
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from companion.errors import ConflictError
from companion.rules.events import Event, EventType
from companion.services.game import GameService
from companion.store.database import Database
from tests.matches import create_match
from tests.readings import make_typed_reading

PLAYERS = "ABC"
DEVICES = st.sampled_from("xyz")
INDICES = st.integers(0, 59)
CALL_EVENT_TYPES = ("win", "rotten", "resume", "show")
READING = make_typed_reading("CAT")


@dataclass(frozen=True)
class ModelState:
    last_event_id: str | None = None
    hand_id: str | None = None
    """None between hands."""
    calls: frozendict = frozendict()
    """For each caller, the IDs of the call and of its reading."""
    eliminated: frozenset = frozenset()
    rulings: tuple = ()
    """The type, player and timestamp of every win and rotten banana."""

    def list_available_taps(self):
        """Return (event type, player) for each button that a screen shows in this state."""
        if self.hand_id is None:
            return [("split", None), ("split", None), ("undo", None)]
        callers = [name for name in PLAYERS if name not in self.eliminated | set(self.calls)]
        taps = [(kind, name) for name in self.calls for kind in CALL_EVENT_TYPES]
        return [
            *(taps or [("peel", None)]),
            *(("bananas", name) for name in callers),
            ("undo", None),
        ]

    def apply_event(self, event):
        state, player = replace(self, last_event_id=event.id), event.player
        other_calls = frozendict({name: ids for name, ids in self.calls.items() if name != player})
        match event.type:
            case "split":
                return replace(state, hand_id=event.id, eliminated=frozenset())
            case "bananas":
                return replace(state, calls=other_calls | {player: (event.id, None)})
            case "show":
                return replace(
                    state, calls=other_calls | {player: (self.calls[player][0], event.id)}
                )
            case "resume":
                return replace(state, calls=other_calls)
            case "win" | "rotten":
                eliminated = self.eliminated | {player}
                rulings = (*self.rulings, (event.type, player, event.timestamp))
                state = replace(state, calls=other_calls, eliminated=eliminated, rulings=rulings)
                is_over = event.type == "win" or len(eliminated) == len(PLAYERS) - 1
                return replace(state, hand_id=None, calls=frozendict()) if is_over else state
        return state


class DeliveryMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.directory = tempfile.TemporaryDirectory()
        self.open_database()
        self.table_id = self.games.create_table(create_match(PLAYERS)).id
        self.model_stack = [ModelState()]
        self.screens = dict.fromkeys("xyz", (0, ModelState()))
        self.messages, self.acknowledged_ids = [], set()

    def open_database(self):
        self.database = Database(Path(self.directory.name))
        self.database.execute("PRAGMA synchronous = OFF")
        self.games = GameService(self.database)

    def teardown(self):
        self.database.close()
        self.directory.cleanup()

    def get_table(self):
        return self.games.tables.get(self.table_id)

    @rule(device=DEVICES)
    def refresh_screen(self, device):
        self.screens[device] = self.get_table().version, self.model_stack[-1]

    @rule(device=DEVICES, tap_index=INDICES)
    def queue_tap(self, device, tap_index):
        version, seen = self.screens[device]
        taps = seen.list_available_taps()
        event_type, player = taps[tap_index % len(taps)]
        tap_number = len(self.messages)
        # Taps are 2 s apart, so no two peels merge.
        event = Event(
            EventType(event_type),
            2.0 * tap_number,
            id=str(tap_number),
            device=device,
            player=player,
            seen_version=version,
        )
        self.messages.append((event, seen))

    @rule(device=DEVICES, tap_index=INDICES, delayed_tap_index=INDICES)
    def race_two_taps(self, device, tap_index, delayed_tap_index):
        """Deliver one tap on the current state at once, and leave another in transit."""
        self.refresh_screen(device)
        self.queue_tap(device, delayed_tap_index)
        self.queue_tap(device, tap_index)
        self.deliver_message(0)

    @precondition(lambda self: self.messages)
    @rule(age=INDICES)
    def deliver_message(self, age):
        """Deliver any message, including one that was already delivered."""
        event, seen = self.messages[-1 - age % len(self.messages)]
        current, version = self.model_stack[-1], self.get_table().version
        try:
            if event.type is EventType.SHOW:
                self.games.submit_reading(self.table_id, event, READING)
            else:
                self.games.record_event(self.table_id, event)
            is_accepted = True
        except ConflictError:
            is_accepted = False
        if event.id in self.acknowledged_ids:
            assert (is_accepted, self.get_table().version) == (True, version)
            return
        if event.type in CALL_EVENT_TYPES:
            assert is_accepted == (seen.calls[event.player] == current.calls.get(event.player))
        elif event.type is EventType.UNDO:
            is_same_target = seen.last_event_id == current.last_event_id
            assert is_accepted == (is_same_target and current.last_event_id is not None)
        elif is_accepted:
            assert seen.hand_id == current.hand_id
        else:
            assert seen != current or self.get_table().version != event.seen_version
        if is_accepted:
            self.acknowledged_ids.add(event.id)
            if event.type is EventType.UNDO:
                self.model_stack.pop()
            elif not (event.type is EventType.BANANAS and event.player in current.calls):
                self.model_stack.append(current.apply_event(event))

    @precondition(lambda self: self.acknowledged_ids)
    @rule()
    def restart_server(self):
        self.database.close()
        self.open_database()

    @invariant()
    def check_acknowledged_rulings_are_in_history(self):
        results = [entry.result for entry in self.games.history.iterate_entries()][::-1]
        rulings = tuple(
            (result.ruling, result.player, result.at)
            for result in results
            if result.ruling in ("win", "rotten")
        )
        assert rulings == self.model_stack[-1].rulings

    @invariant()
    def check_open_calls(self):
        hand = self.get_table().match.hand
        assert {call.player for call in (hand.calls if hand else ())} == set(
            self.model_stack[-1].calls
        )


TestDelivery = DeliveryMachine.TestCase
TestDelivery.settings = settings(max_examples=60, stateful_step_count=80)
