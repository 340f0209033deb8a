from concurrent.futures import ThreadPoolExecutor

import pytest

from companion.services.errors import OverloadedError
from companion.services.event_bus import MAX_SUBSCRIPTIONS, EventBus


@pytest.fixture
def event_bus():
    return EventBus()


def test_first_wait_and_each_batch_of_changes_is_reported_once(event_bus):
    subscription = event_bus.subscribe("a")
    assert [event_bus.wait_for_change(subscription, 0) for _ in range(2)] == [True, False]
    event_bus.publish("a")
    event_bus.publish("a", "b")
    assert [event_bus.wait_for_change(subscription, 0) for _ in range(2)] == [True, False]


def test_change_reaches_every_subscriber_of_its_topic_only(event_bus):
    subscriptions = [event_bus.subscribe(topic) for topic in "aab"]
    for subscription in subscriptions:
        event_bus.wait_for_change(subscription, 0)
    event_bus.publish("a")
    assert [event_bus.wait_for_change(item, 0) for item in subscriptions] == [True, True, False]


@pytest.mark.parametrize(
    ("wake", "expected"),
    [(lambda bus: bus.publish("a"), True), (EventBus.close, False)],
    ids=["publish", "close"],
)
def test_waiting_subscriber_is_woken(event_bus, wake, expected):
    subscription = event_bus.subscribe("a")
    event_bus.wait_for_change(subscription, 0)
    with ThreadPoolExecutor() as pool:
        future = pool.submit(event_bus.wait_for_change, subscription, 60)
        with pytest.raises(TimeoutError):
            future.result(timeout=0.05)
        wake(event_bus)
        assert future.result(timeout=30) is expected


def test_unsubscribing_frees_exactly_one_slot(event_bus):
    subscriptions = [event_bus.subscribe("a") for _ in range(MAX_SUBSCRIPTIONS)]
    for _ in range(2):
        event_bus.unsubscribe(subscriptions[0])
    event_bus.subscribe("b")
    with pytest.raises(OverloadedError, match="200 pages are open"):
        event_bus.subscribe("b")


def test_subscribers_share_one_message_per_key_and_change(event_bus):
    first, second = event_bus.subscribe("a"), event_bus.subscribe("a")
    build_message = iter("1234").__next__
    assert first.get_message("key", build_message) == second.get_message("key", build_message)
    assert second.get_message("other key", build_message) == "2"
    event_bus.publish("a")
    assert second.get_message("key", build_message) == "3"
    assert event_bus.subscribe("a").get_message("key", build_message) == "4"


def test_message_built_during_a_change_is_not_shared(event_bus):
    first, second = event_bus.subscribe("a"), event_bus.subscribe("a")
    assert first.get_message("key", lambda: event_bus.publish("a") or "stale") == "stale"
    assert second.get_message("key", lambda: "current") == "current"
