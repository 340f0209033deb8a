"""Hands with the bundled dictionaries, with every host but the server unreachable."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def chromium_flags():
    return ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@pytest.fixture
def driver(laptop, server):
    """Yield the host's page. A request to any other host fails the test."""
    hosts = set()
    laptop.page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
    laptop.page.reload()
    yield laptop
    assert hosts == {urlsplit(server.url).netloc}


def test_spanish_hand_with_entered_counts_and_wild_tile(driver):
    driver.click_buttons("Everyday words")
    driver.expand_advanced_settings()
    driver.select_option("Edition", "Spanish, 144 tiles assumed")
    dictionary_select = driver.page.get_by_role("combobox", name="Dictionary")
    expect(dictionary_select.locator("option")).to_have_text(["Bundled Spanish"])
    driver.click_buttons("Enter your set's tile counts")
    for count_input in driver.dialog.get_by_role("spinbutton").all():
        count_input.fill("5")
    driver.expect_text("Count your tiles")
    driver.click_buttons("Save 135 tiles")
    driver.page.get_by_label("Allow wild or blank tiles").check()
    driver.expect_text("Allow wild or blank tiles")
    driver.create_table("Ana", "Ben", match="One hand")
    driver.click_buttons("Split")
    driver.expect_bunch_count(93)

    driver.click_buttons("Bananas!", "Ana")
    driver.type_grid("..A.. NINOS ..O.. ..S..")
    driver.expect_verdict("invalid")
    driver.click_buttons("NINOS: not good")
    expect(driver.dialog.get_by_role("button", name="NIÑOS", exact=True)).to_be_visible()
    driver.click_buttons("Close", "N, row 2, column 3, at fault")
    driver.dialog.get_by_label("Wild tile").check()
    driver.expect_text("The caller names its letter")
    driver.click_buttons("Ñ")
    driver.expect_verdict("valid")
    expect(driver.get_button("Wild Ñ, row 2, column 3")).to_be_visible()
    driver.expect_text("Bundled Spanish · Wild tiles")
    driver.click_buttons("AÑOS: good")
    driver.expect_text("There is no definition of this word here.")
    driver.click_buttons("Close", "Win")
    driver.expect_text("Ana wins the match.")


def test_everyday_hand_with_definitions_and_allowed_word(driver):
    driver.click_buttons("Everyday words")
    driver.create_table("Ana", "Ben", match="One hand")
    driver.click_buttons("Split", "Bananas!", "Ben")
    driver.type_grid("GEESE ...K. ...O. ...O. ...L.")
    driver.expect_text("SKOOL is not an everyday word, but the bundled list has it.")
    driver.expect_verdict("invalid")
    driver.click_buttons("GEESE: good")
    driver.expect_text("plural of goose")
    driver.click_buttons("Close", "SKOOL: not good")
    driver.expect_text("Did you mean")
    driver.click_buttons("SCHOOL")
    driver.expect_text("SCHOOL is in the dictionary.")
    driver.click_buttons("Close", "Allow it: SKOOL")
    driver.expect_verdict("valid")
    rare_words = driver.page.get_by_role("list", name="Rare words").get_by_role("listitem")
    expect(rare_words).to_contain_text(["SKOOL: "])
    driver.expect_text("Everyday English with 1 house word")
    driver.click_buttons("Win")
    driver.expect_text("Ben wins the match.")


def test_upload_shows_report_or_cause_of_refusal(driver):
    def upload_word_list(data):
        file = {"name": "ours.txt", "mimeType": "text/plain", "buffer": data}
        driver.page.get_by_label("Upload a word list").set_input_files(file)

    upload_word_list(b"qi,energy\nza,pizza\naa,lava\n")
    driver.expect_text("ours.txt was not uploaded. Line 1")
    upload_word_list(b"# <b>Ours</b>\nAA AB AD AE\nAG AH AI AL\n")
    report = driver.page.get_by_role("region", name="Upload report")
    expect(report).to_contain_text("Took 8 words")
    expect(report).to_contain_text("AA, AB, AD, AE, AG, AH, AI, AL.")
    driver.expect_text('Skipped 1 for a comment: "# <b>Ours</b>" (line 1).')
    expect(driver.page.get_by_text("was not uploaded")).to_have_count(0)
