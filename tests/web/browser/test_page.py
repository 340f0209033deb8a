"""House words, editions, multiple tables, standalone checks and reconnection."""

import re
from base64 import b64encode

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_house_word_and_added_tile_update_the_inspection(laptop):
    laptop.create_table("Ana", "Ben")
    laptop.click_buttons("Split", "Bananas!", "Ana")
    laptop.type_grid("CAT ..I ..Z")
    laptop.click_buttons("TIZ: not good")
    link = laptop.dialog.get_by_role("link", name="Wiktionary")
    expect(link).to_have_attribute("href", "https://en.wiktionary.org/wiki/tiz")
    laptop.click_buttons("Allow it at this table")
    laptop.expect_text("TIZ is allowed at this table.")
    laptop.click_buttons("Close")
    laptop.expect_verdict("valid")
    laptop.expect_text("Bundled English with 1 house word")
    laptop.click_buttons("Add a tile")
    laptop.correct_tile("Empty, row 1, column 0", "S")
    expect(laptop.get_button("SCAT: good")).to_be_visible()


def test_simultaneous_calls_get_separate_rulings(laptop):
    laptop.create_table("Ana", "Ben", "Cy")
    laptop.click_buttons("Split", "Bananas!", "Ana", "Someone called too", "Ben")
    laptop.expect_text("Ana and Ben called Bananas")
    laptop.click_buttons("Ben")
    expect(laptop.page.get_by_role("button", pressed=True)).to_have_text("Ben")
    laptop.click_buttons("Rotten banana about 48 tiles go back")
    laptop.expect_text("Ana called Bananas")
    laptop.click_buttons("Win")
    laptop.expect_text("Ana wins the hand")


def test_custom_edition_requires_word_list_and_shows_definitions(laptop, tmp_path):
    laptop.enter_players("Ana", "Ben")
    laptop.expand_advanced_settings()
    laptop.click_buttons("Describe")
    laptop.dialog.get_by_label("Name").fill("Nordic")
    laptop.dialog.get_by_label("Letters").fill("Ä20 I20 T20")
    laptop.click_buttons("Save the edition")
    expect(laptop.page.get_by_role("combobox", name="Edition")).to_have_value("Nordic")
    laptop.click_buttons("Set the table")
    laptop.expect_text("The Nordic edition needs a word list")

    list_path = tmp_path / "sanat.txt"
    list_path.write_text("ÄITI mother\nTÄTI aunt\n", encoding="utf-8")
    laptop.page.get_by_label("Upload a word list").set_input_files(list_path)
    expect(laptop.page.get_by_role("combobox", name="Dictionary")).not_to_have_value("bundled")
    laptop.click_buttons("Set the table", "Split")
    laptop.expect_bunch_count(18)
    laptop.expect_text("Bananagrams · sanat.txt")
    laptop.click_buttons("Bananas!", "Ana")
    laptop.type_grid("äiti")
    laptop.click_buttons("ÄITI: good")
    laptop.expect_text("mother")


def test_player_names_are_escaped_and_reused_across_tables(laptop):
    html_name = "<b>Ana</b>"
    laptop.create_table(html_name, "Ben")
    laptop.click_buttons("Split", "End the hand", html_name, "Change players")
    laptop.dialog.get_by_label("New player").fill("Cy")
    laptop.click_buttons("Join", "Ben leaves", "Close")
    expect(laptop.page.locator("main .who")).to_have_text([html_name, "Cy"])

    laptop.click_link("Tables")
    laptop.click_link("New table")
    expect(laptop.page.get_by_label("Player 1", exact=True)).to_have_value(html_name)
    laptop.click_buttons("Set the table", "Split", "End the hand", html_name)
    laptop.expect_text("wins the hand")
    laptop.click_link("Tables")
    top_entry = laptop.page.get_by_role("region", name="All tables").get_by_role("listitem").first
    expect(top_entry).to_have_text(f"{html_name}2")


def test_phone_downscales_large_photo_for_standalone_check(laptop, open_page, large_photo_path):
    laptop.click_link("Check")
    laptop.click_buttons("Use a phone")
    phone = open_page(laptop.get_invitation_url(), is_phone=True)

    with phone.page.expect_request(re.compile("/api/checks/photo.*shrunk")):
        phone.upload_photo(large_photo_path)
    phone.expect_verdict("unsure")
    phone.click_buttons(re.compile("^Grid 2"))
    phone.expand_good_words()
    expect(phone.get_button("BRAVO: good")).to_be_visible()
    expect(phone.get_button("ORCHARD: good")).to_have_count(0)
    assert phone.fits_screen_width()


@pytest.mark.parametrize("event_type", ["drop", "paste"])
def test_dropped_or_pasted_photo_is_checked(laptop, sample_directory, event_type):
    laptop.click_link("Check")
    laptop.expect_text("drop or paste")
    laptop.page.evaluate(
        """([eventType, base64]) => {
            const files = new DataTransfer();
            files.items.add(new File([Uint8Array.fromBase64(base64)], "win.jpg"));
            dispatchEvent(eventType === "drop"
                ? new DragEvent(eventType, { dataTransfer: files })
                : new ClipboardEvent(eventType, { clipboardData: files }));
        }""",
        [event_type, b64encode((sample_directory / "win.jpg").read_bytes()).decode()],
    )
    laptop.expect_verdict("valid")


def test_event_with_lost_response_is_applied_once(laptop):
    laptop.create_table("Ana", "Ben")
    laptop.click_buttons("Split")
    laptop.expect_bunch_count(102)

    def drop_response(route):
        route.fetch()
        route.abort()

    laptop.page.route("**/events", drop_response, times=1)
    laptop.click_buttons("Peel", "Dump")
    laptop.expect_bunch_count(98)
    laptop.click_buttons("Undo dump", "Undo peel")
    laptop.expect_bunch_count(102)
    expect(laptop.get_button("Undo split")).to_be_visible()


def test_hidden_page_updates_when_visible_again(laptop, open_page):
    laptop.create_table("Ana", "Ben")
    phone = open_page(laptop.get_invitation_url(), is_phone=True)
    phone.click_buttons("Split")
    phone.expect_bunch_count(102)
    set_hidden_script = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    phone.page.evaluate(set_hidden_script, True)
    laptop.click_buttons("Peel")
    laptop.expect_bunch_count(100)
    phone.expect_bunch_count(102)
    phone.page.evaluate(set_hidden_script, False)
    phone.expect_bunch_count(100)
