"""Taps that a phone makes while it cannot reach the server."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def open_phone(table_url, open_page):
    """Return a function that opens the table's link on a phone whose taps do not get through."""

    def open_disconnected_phone():
        phone = open_page(table_url, is_phone=True)
        phone.page.route("**/events", lambda route: route.abort())
        return phone

    return open_disconnected_phone


def reload_online(phone):
    url = phone.page.url
    phone.page.goto("about:blank")
    phone.page.unroute_all()
    phone.page.goto(url)


def test_offline_taps_survive_a_reload_and_count_once(open_phone):
    phone = open_phone()
    phone.click_buttons("Peel", "Peel", "Dump")
    expect(phone.page.get_by_text("Offline")).to_be_visible()
    reload_online(phone)
    phone.expect_bunch_count(81 - 3 - 3 - 2)
    phone.click_buttons("Undo dump")
    phone.expect_bunch_count(75)
    phone.page.wait_for_function("() => localStorage.length === 0")


def test_offline_undo_does_not_erase_a_later_win(server, table_path, open_phone):
    phone = open_phone()
    phone.click_buttons("Undo split")
    server.post_event(table_path, "bananas", player="Bob")
    server.post_event(table_path, "win")
    reload_online(phone)
    phone.expect_text("this screen had not yet seen Bob's call and Bob's win.")
    expect(phone.get_button("Undo Bob's win")).to_be_visible()


def test_photo_taken_for_a_closed_call_does_not_reach_the_next_one(
    server, table_path, open_phone, sample_directory
):
    server.post_event(table_path, "bananas", player="Ann")
    phone = open_phone()
    with phone.page.expect_file_chooser() as chooser:
        phone.click_buttons("Take a photo")
    server.post_event(table_path, "resume")
    phone.expect_bunch_count(81)
    server.post_event(table_path, "bananas", player="Ann")
    phone.expect_text("Ann called Bananas")
    chooser.value.set_files(sample_directory / "win.jpg")
    phone.expect_text("That tap was not counted")
    assert server.get_json(table_path)["calls"][0]["inspection"] is None


@pytest.mark.slow
def test_offline_notice_does_not_promise_to_send_a_photo(
    server, table_path, open_phone, sample_directory
):
    server.post_event(table_path, "bananas", player="Ann")
    phone = open_phone()
    phone.page.route("**/photo?*", lambda route: route.abort())
    phone.upload_photo(sample_directory / "win.jpg")
    notice = phone.page.get_by_text("The photo has not been sent, and is lost if")
    expect(notice).to_be_visible()
    phone.page.unroute_all()
    phone.expect_verdict("valid")
    expect(notice).to_have_attribute("hidden", "")
