"""A page object for the browser tests."""

import os
import shutil

import pytest
from playwright.sync_api import expect

TIMEOUT_MS = 60_000


def require_programs(*names):
    """Skip the test, or fail it in CI, unless every program in `names` is on PATH."""
    if missing_names := [name for name in names if shutil.which(name) is None]:
        stop_test = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop_test(f"not on PATH: {', '.join(missing_names)}")


class PageDriver:
    """Drives the Playwright `page` through its accessible names."""

    def __init__(self, page):
        self.page = page
        self.dialog = page.locator("#sheet")

    def get_button(self, name):
        """Locate a button by `name`, which is an exact string or a regular expression."""
        return self.page.get_by_role("button", name=name, exact=isinstance(name, str))

    def click_buttons(self, *names):
        for name in names:
            self.get_button(name).click()

    def click_link(self, name):
        self.page.get_by_role("link", name=name).click()

    def expect_text(self, text):
        expect(self.page.locator("#page, #sheet, #toast").get_by_text(text).first).to_be_visible()

    def expect_bunch_count(self, tile_count):
        expect(self.page.locator("[data-bunch]")).to_have_attribute("data-bunch", str(tile_count))

    def expect_verdict(self, verdict):
        expect(self.page.locator("[data-verdict]")).to_have_attribute("data-verdict", verdict)

    def fits_screen_width(self):
        return self.page.evaluate("document.documentElement.scrollWidth <= screen.width")

    def select_option(self, label, option):
        self.page.get_by_role("combobox", name=label).select_option(label=option)

    def enter_players(self, *players):
        for player_number, player in enumerate(players, 1):
            if player_number > 2:
                self.click_buttons("Add a player")
            self.page.get_by_label(f"Player {player_number}", exact=True).fill(player)

    def expand_advanced_settings(self):
        self.page.get_by_text("House words, handicaps and tiles").click()

    def create_table(self, *players, game="Bananagrams", match=None):
        self.select_option("Game", game)
        self.enter_players(*players)
        if match:
            self.select_option("Match", match)
        self.click_buttons("Set the table")

    def get_invitation_url(self):
        return self.page.locator(".link").last.inner_text()

    def set_bunch_count(self, tile_count):
        self.page.get_by_label("Tiles in the bunch").fill(str(tile_count))
        self.click_buttons("Set")

    def upload_photo(self, path, button_name="Take a photo"):
        with self.page.expect_file_chooser() as chooser:
            self.click_buttons(button_name)
        chooser.value.set_files(path)

    def type_grid(self, rows):
        """Submit the grid whose space-separated rows are `rows`."""
        self.click_buttons("Type the grid")
        self.dialog.get_by_role("textbox").fill(rows.replace(" ", "\n"))
        self.click_buttons("Check the grid")

    def expand_good_words(self):
        self.page.locator(".good-words summary").click()

    def correct_tile(self, tile_label, letter):
        self.page.get_by_role("button", name=tile_label).click()
        self.dialog.get_by_role("button", name=letter, exact=True).click()
