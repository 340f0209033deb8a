"""Submits the live camera's reading for each open call at a table."""

from companion.live.analyzer import LiveAnalyzer, StableReading, WaitReason
from companion.live.seats import SeatMap
from companion.rules.events import Event, EventType
from companion.rules.game import Shape
from companion.rules.hand import Call
from companion.rules.submission import SubmittedReading
from companion.services.game import GameService
from companion.services.image_encoding import encode_stored_image
from companion.services.seat_history import SeatHistory
from companion.store.tables import Table
from companion.vision.photo import Photo

_WAIT_MESSAGES = frozendict(
    {
        WaitReason.MOVING: "Hands off: waiting for the tiles to lie still.",
        WaitReason.OCCLUDED: "Something covers the tiles: move it clear.",
    }
)
_NO_GRID_MESSAGE = "The camera sees no grid."


class CallResponder:
    """Not thread-safe: CameraWorker calls it under its lock."""

    def __init__(self, games: GameService, analyzer: LiveAnalyzer, table_id: str) -> None:
        self._games = games
        self._analyzer = analyzer
        self._table_id = table_id
        self._seat_history = SeatHistory(games, analyzer)
        self._pending_calls: dict[str, int | None] = {}
        """For each player who awaits a reading, the ID of the submission that it will replace."""
        self._wait_message = _WAIT_MESSAGES[WaitReason.MOVING]
        self.call_times: frozendict[str, float] = frozendict()
        """For each open call at the last synchronization, its seconds since the split."""

    @property
    def pending_players(self) -> tuple[str, ...]:
        return tuple(self._pending_calls)

    @property
    def wait_message(self) -> str:
        """Tells the players why a pending call has no reading yet."""
        return self._wait_message if self._pending_calls else _WAIT_MESSAGES[WaitReason.MOVING]

    def synchronize_calls(self, table: Table) -> None:
        """Update the pending calls from the current state of `table`."""
        hand = table.match.hand
        calls = {call.player: call for call in hand.calls} if hand else {}
        # A ruling, or a submission from a phone, cancels the pending reading.
        self._pending_calls = {
            player: submission_id
            for player, submission_id in self._pending_calls.items()
            if player in calls and calls[player].submission_id == submission_id
        }
        for call in calls.values():
            # Each call is read only once. Otherwise, undoing a reading would trigger another.
            if self.call_times.get(call.player) != call.seconds and call.submission_id is None:
                self.request_reading(call)
        self.call_times = frozendict({player: call.seconds for player, call in calls.items()})

    def request_reading(self, call: Call) -> None:
        """Mark `call` as pending, to be read from frames that arrive after this."""
        self._pending_calls[call.player] = call.submission_id
        self._wait_message = _WAIT_MESSAGES[WaitReason.MOVING]
        self._analyzer.invalidate_reading()

    def submit_pending_readings(self) -> None:
        """Submit the analyzer's reading for each pending call, if it is stable and has a grid."""
        # This runs with no pending call too, since it gives the analyzer its unoccluded reference.
        result = self._analyzer.read_grids(should_wait=bool(self._pending_calls))
        if isinstance(result, WaitReason):
            self._wait_message = _WAIT_MESSAGES[result]
            return
        if not result.reading.grids:
            self._wait_message = _NO_GRID_MESSAGE
            return
        call_times = self.call_times
        for player in self.pending_players:
            # While the frame was being read, the call may have been closed, or made again.
            self.synchronize_calls(table := self._games.tables.get(self._table_id))
            if player in self._pending_calls and self.call_times[player] == call_times[player]:
                self._submit_reading(table, player, result)
                del self._pending_calls[player]

    def _submit_reading(self, table: Table, player: str, stable: StableReading) -> None:
        submission = SubmittedReading(stable.reading)
        if table.match.settings.game.shape is Shape.CROSSWORD:
            seat_map = self._seat_history.build_seat_map(table, stable.image)
            submission = seat_map.assign_grid(stable.reading, player)
        elif table.match.settings.game.shape is Shape.PAIRS:
            seat_map = SeatMap(table.match.players, self._analyzer.config.players)
            submission = seat_map.assign_pairs(stable.reading, player)
        # With `seen_version`, a grid that a phone submits in the meantime is not replaced.
        event = Event(EventType.SHOW, player=player, seen_version=table.version)
        image = encode_stored_image(Photo.from_array(stable.image))
        if image_id := self._games.submit_reading(self._table_id, event, submission, image):
            self._seat_history.add_image(image_id, stable.image, table.version)
