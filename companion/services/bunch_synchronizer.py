"""The state machine that makes the recorded bunch count follow the camera's."""

import math
from dataclasses import dataclass

from companion.rules.events import BUNCH_DRAW_TYPES, EventType

MIN_BUNCH_TILES = 8
"""Fewer face-down tiles than this may be strays, with the bunch itself out of view."""
TAP_HOLD_SECONDS = 4.0
"""A peel or a dump is usually tapped before its tiles are drawn."""
LATE_TAP_HOLD_SECONDS = 1.0
ROTTEN_HOLD_SECONDS = 10.0
"""The eliminated player's tiles are turned over before they are returned."""
LATE_TAP_WINDOW_SECONDS = 5.0
"""A peel or dump this soon after the camera lowered the count probably reports the same draw."""
SUDDEN_ZERO_SECONDS = 3.0
"""How long zero must be observed before it replaces a count above MIN_BUNCH_TILES."""


@dataclass(frozen=True)
class _Hold:
    """The period in which a tap takes precedence over an unchanged observation."""

    end_time: float
    reason_template: str
    """The message for the players if the camera's `{count}` prevails."""


class BunchCountSynchronizer:
    """The state for one hand. Times are frame timestamps.

    | State | Transition |
    |---|---|
    | Searching | To following, on a count that is large enough or equals the recorded one |
    | Following | Each observed count is recorded. To holding, when a tap changes the count |
    | Holding | To following, when the observed count changes or the hold ends |
    """

    def __init__(self, recorded_count: int) -> None:
        self.is_following = False
        """Whether the bunch has been identified in the camera's view."""
        self.reason: str | None = None
        """Tells the players why the camera set the current count. None if a tap set it."""
        self._recorded_count = recorded_count
        self._hold: _Hold | None = None
        self._observed_count: int | None = None
        self._steady_since = math.inf
        self._last_decrease_time = -math.inf

    def update_recorded_count(
        self, recorded_count: int, last_event_type: EventType | None, now: float
    ) -> None:
        """Take the hand's `recorded_count`, and start a hold if the players changed it.

        `last_event_type` is that of the latest event that is not undone.
        """
        if recorded_count == self._recorded_count:
            return
        is_draw = last_event_type in BUNCH_DRAW_TYPES and recorded_count < self._recorded_count
        if is_draw and now - self._last_decrease_time <= LATE_TAP_WINDOW_SECONDS:
            template = f"The camera had already counted that {last_event_type}."
            self._hold = _Hold(now + LATE_TAP_HOLD_SECONDS, template)
        else:
            is_rotten = last_event_type is EventType.ROTTEN
            hold_seconds = ROTTEN_HOLD_SECONDS if is_rotten else TAP_HOLD_SECONDS
            template = f"The taps made it {recorded_count}, but the camera counts {{count}}."
            self._hold = _Hold(now + hold_seconds, template)
        self._recorded_count, self.reason = recorded_count, None

    def reconcile_count(
        self, observed_count: int | None, now: float, *, max_count: int, has_marked_area: bool
    ) -> int | None:
        """Return the count to record, or None to keep the recorded count.

        `observed_count` is None unless the bunch is stationary and was counted exactly. A count
        above `max_count` means that the deal is incomplete. With `has_marked_area`, any tile in
        the area belongs to the bunch, so MIN_BUNCH_TILES does not apply.
        """
        if observed_count is None or observed_count > max_count:
            self._steady_since = math.inf
            return None
        if observed_count != self._observed_count:
            self._observed_count, self._steady_since, self._hold = observed_count, now, None
        self._steady_since = min(self._steady_since, now)
        min_count = 1 if has_marked_area else MIN_BUNCH_TILES
        if observed_count >= min_count or observed_count == self._recorded_count > 0:
            self.is_following = True
        if observed_count == self._recorded_count:
            self._hold = None
            return None
        if not self.is_following or now < self._get_earliest_correction_time():
            return None
        template = self._hold.reason_template if self._hold else "Counted by the camera."
        self.reason = template.format(count=observed_count)
        if observed_count < self._recorded_count:
            self._last_decrease_time = now
        self._recorded_count, self._hold = observed_count, None
        return observed_count

    def _get_earliest_correction_time(self) -> float:
        is_sudden_zero = self._observed_count == 0 and self._recorded_count > MIN_BUNCH_TILES
        steady_time = self._steady_since + (SUDDEN_ZERO_SECONDS if is_sudden_zero else 0)
        return max(steady_time, self._hold.end_time) if self._hold else steady_time
