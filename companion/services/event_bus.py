"""In-process change notifications. They carry no data: a subscriber reads the current state."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from companion.services.errors import OverloadedError

# Each subscription occupies a server thread. A tournament has up to 128 tables.
MAX_SUBSCRIPTIONS = 200
SCOREBOARD_TOPIC = "tables"
"""Published for a change to any table, except to the bunch of a tournament's table.

A single table's topic is its ID.
"""


@dataclass(eq=False)
class _Topic:
    name: str
    subscriptions: set[Subscription] = field(default_factory=set)
    messages: dict[str, str] = field(default_factory=dict)
    """The messages built since the latest change, by key."""
    build_lock: threading.Lock = field(default_factory=threading.Lock)


@dataclass(eq=False)
class Subscription:
    topic: _Topic
    has_changed: bool = True
    wakeup: threading.Event = field(default_factory=threading.Event)

    def get_message(self, key: str, build_message: Callable[[], str]) -> str:
        """Call `build_message` once per change, for all the topic's subscribers that use `key`."""
        with self.topic.build_lock:
            # A change during the build replaces the dictionary, which discards this message.
            messages = self.topic.messages
            if key not in messages:
                messages[key] = build_message()
            return messages[key]


class EventBus:
    """Wakes only the threads that wait for the topic that changed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._topics: dict[str, _Topic] = {}
        """Only the topics that have a subscription."""
        self._subscriptions: set[Subscription] = set()
        self.is_closed = False

    def publish(self, *topic_names: str) -> None:
        with self._lock:
            for topic in filter(None, map(self._topics.get, topic_names)):
                topic.messages = {}
                for subscription in topic.subscriptions:
                    subscription.has_changed = True
                    subscription.wakeup.set()

    def subscribe(self, topic_name: str) -> Subscription:
        """Return a subscription to `topic_name`, or raise OverloadedError at MAX_SUBSCRIPTIONS."""
        with self._lock:
            if len(self._subscriptions) >= MAX_SUBSCRIPTIONS:
                raise OverloadedError(f"{MAX_SUBSCRIPTIONS} pages are open already.")
            topic = self._topics.setdefault(topic_name, _Topic(topic_name))
            # A new subscriber starts from a fresh read.
            topic.messages = {}
            topic.subscriptions.add(subscription := Subscription(topic))
            self._subscriptions.add(subscription)
            subscription.wakeup.set()
            return subscription

    def unsubscribe(self, subscription: Subscription) -> None:
        with self._lock:
            if subscription in self._subscriptions:
                self._subscriptions.remove(subscription)
                subscription.topic.subscriptions.remove(subscription)
                if not subscription.topic.subscriptions:
                    del self._topics[subscription.topic.name]

    def wait_for_change(self, subscription: Subscription, timeout_seconds: float) -> bool:
        """Return whether the topic has changed since the last call for `subscription`.

        Wait until it does, the bus closes or `timeout_seconds` pass. The first call returns True.
        """
        if not self.is_closed:
            subscription.wakeup.wait(timeout_seconds)
        with self._lock:
            subscription.wakeup.clear()
            has_changed, subscription.has_changed = subscription.has_changed, False
            return has_changed

    def close(self) -> None:
        """Set `is_closed`, and wake every waiting subscriber."""
        with self._lock:
            self.is_closed = True
            for subscription in self._subscriptions:
                subscription.wakeup.set()
