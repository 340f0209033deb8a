"""A club night, on the organizer's page, a table's phone and the projector."""

import csv
import re
from collections import Counter
from itertools import combinations

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

MARKUP_NAME = "<img src=x onerror=alert(1)>"
NAMES = [MARKUP_NAME, "=1+1", "Zoë O'Neil", "__proto__", *(f"Player {n}" for n in range(5, 23))]
PROJECTOR_VIEWPORT = {"width": 1920, "height": 1080}


def get_tournament_path(page):
    page.wait_for_url(re.compile("#/tournament/"))
    return f"/api/tournaments/{page.url.rpartition('/')[2]}"


def open_organizer_page(open_page, server, players, **fields):
    """Create a tournament, and return its page, URL path and links."""
    tournament_id = server.post_json("/api/tournaments", {"players": players, **fields})["id"]
    path = f"/api/tournaments/{tournament_id}"
    organizer = open_page(server.url, is_phone=True)
    assert get_tournament_path(organizer.page) == path
    return organizer, path, server.get_json(f"{path}/links")


def enter_winner(organizer, table_label, player):
    table = organizer.page.get_by_role("region", name=table_label)
    table.get_by_role("button", name="Result").click()
    organizer.dialog.get_by_role("button", name=player, exact=True).click()
    expect(table.locator(".winner bdi")).to_have_text(player)


def compute_standings(results, finalists, champion, names):
    """Return the ranking criteria by name, from the players and winner of every table."""
    wins = Counter(winner for _, winner in results)
    opponent_wins = Counter()
    for players, _ in results:
        for first, second in combinations(players, 2):
            opponent_wins[first] += wins[second]
            opponent_wins[second] += wins[first]
    return {
        name: ((name in finalists) + (name == champion), wins[name], opponent_wins[name])
        for name in names
    }


def test_22_players_play_three_rounds_and_a_final(server, laptop, open_page):
    laptop.click_link("Club night")
    laptop.page.get_by_role("textbox", name="Players").fill("\n".join([*NAMES, "player 5"]))
    laptop.expect_text("22 players")
    laptop.expect_text("player 5 (lines 5 and 23)")
    laptop.select_option("Format", "Rounds, then a knockout")
    laptop.click_buttons("Seat round 1")
    path = get_tournament_path(laptop.page)
    laptop.click_link("Table cards")
    expect(laptop.page.locator(".station-card")).to_have_count(8)
    card_links = laptop.page.locator(".station-card .link").all_inner_texts()
    laptop.click_link("Back")
    laptop.click_buttons("Projector and phone")
    projector = open_page(laptop.get_invitation_url(), viewport=PROJECTOR_VIEWPORT)
    laptop.click_buttons("Close")
    phone = open_page(card_links[0], is_phone=True)
    results = []

    def play_round(round_number, during_hand=lambda: None):
        """Play table 1 on its phone, and the others by HTTP. The first name alphabetically wins."""
        phone.expect_text(f"Table 1, round {round_number}")
        first_table, *other_tables = tables = server.get_json(path)["tables"]
        expect(projector.page.locator(".seats bdi")).to_have_text(
            [player for table in tables for player in table["players"]]
        )
        phone.click_buttons("Split")
        projector.expect_text("Playing")
        for table in other_tables:
            server.post_event(table_path := f"/api/games/{table['game']}", "split")
            server.post_event(table_path, "award", player=min(table["players"]))
        during_hand()
        phone.click_buttons("End the hand")
        phone.dialog.get_by_role("button", name=min(first_table["players"]), exact=True).click()
        phone.expect_text("This table has finished its round.")
        results.extend((table["players"], min(table["players"])) for table in tables)

    def add_late_arrival():
        laptop.click_buttons("Add players")
        laptop.dialog.get_by_role("textbox").fill("Late Lee")
        laptop.click_buttons("Add")
        projector.expect_text("No seat in this round: Late Lee.")

    def kill_server():
        server.kill()
        phone.click_buttons("Peel")
        expect(projector.page.locator("#offline")).to_be_visible()
        server.start()
        player_count = len(server.get_json(path)["tables"][0]["players"])
        phone.expect_bunch_count(bunch_count := 144 - 22 * player_count)
        projector.expect_text(f"Bunch {bunch_count}")

    play_round(1, add_late_arrival)
    laptop.click_buttons("Next round")
    play_round(2, kill_server)
    laptop.click_buttons("Player 9", "Withdraw")
    laptop.page.locator("summary", has_text="Round 1 of 3").click()
    corrected_players = results[1][0]
    enter_winner(laptop, "Table 2, round 1", max(corrected_players))
    results[1] = (corrected_players, max(corrected_players))
    laptop.click_buttons("Next round")
    play_round(3)
    names = [*NAMES, "Late Lee"]
    criteria = compute_standings(results, [], None, names)
    finalists = sorted(set(names) - {"Player 9"}, key=lambda n: (criteria[n], -names.index(n)))[-4:]
    laptop.click_buttons("Next round")
    play_round(4)

    champion = min(finalists)
    projector.expect_text(f"{champion} is the champion.")
    laptop.expect_text(f"{champion} is the champion.")
    round_counts = Counter(player for players, _ in results[:-1] for player in players)
    assert round_counts == dict.fromkeys(NAMES, 3) | {"Late Lee": 2, "Player 9": 2}
    assert set(results[-1][0]) == set(finalists)
    criteria = compute_standings(results, finalists, champion, names)
    expected_rows = [
        (1 + sum(other > criteria[name] for other in criteria.values()), name, *criteria[name][1:])
        for name in sorted(names, key=criteria.get, reverse=True)
    ]
    cells_by_row = laptop.page.locator(".ranking tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.querySelectorAll('td, bdi')].map(c => c.textContent))"
    )
    assert [
        (int(row[0]), row[1], int(row[2]), int(row[4])) for row in cells_by_row
    ] == expected_rows
    expect(projector.page.locator("aside li bdi")).to_have_text(
        [row[1] for row in expected_rows[:16]]
    )
    with laptop.page.expect_download() as download:
        laptop.click_link("Export CSV")
    csv_rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["player"], int(row["wins"])) for row in csv_rows] == [
        (name.replace("=1", "'=1"), wins) for _, name, wins, _ in expected_rows
    ]
    for driver in (laptop, projector, phone):
        expect(driver.page.locator("img[src=x]")).to_have_count(0)


def test_organizer_rules_on_a_call_from_their_phone(server, open_page, sample_directory):
    organizer, path, links = open_organizer_page(open_page, server, ["Ann", "Bob"])
    phone = open_page(links["stations"][0]["link"], is_phone=True)
    expect(phone.get_button("Split")).to_be_visible()
    expect(phone.get_button("Change players")).to_have_count(0)
    table_path = f"/api/games/{server.get_json(path)['tables'][0]['game']}"
    server.post_event(table_path, "split")
    server.post_event(table_path, "bananas", player="Bob")
    server.post_json(f"{table_path}/photo", (sample_directory / "win.jpg").read_bytes())
    phone.expect_text("Bob called Bananas")
    phone.click_buttons("Call the organiser")
    phone.expect_text("The organiser has been called.")
    assert organizer.fits_screen_width()

    organizer.click_link("Go to table 1")
    organizer.expect_verdict("valid")
    organizer.click_buttons("Win", "Done", "Words")
    organizer.dialog.get_by_role("textbox").fill("zzq")
    organizer.click_buttons("Look up", "Allow it at every table")

    organizer.expect_text("Allowed: ZZQ")
    phone.expect_text("Bob wins the match.")
    expect(phone.get_button("Call the organiser")).to_be_visible()
    expect(phone.get_button("Rematch")).to_have_count(0)
    assert server.get_json(path)["allowed"] == ["ZZQ"]


def test_phones_follow_a_swap_a_new_table_and_an_ended_round(server, open_page):
    organizer, path, links = open_organizer_page(open_page, server, list("ABCDEFGH"))
    phone, spare_phone = (open_page(links["stations"][index]["link"]) for index in (0, 2))
    spare_phone.expect_text("Nobody plays here in this round.")
    first, second = (table["players"][0] for table in server.get_json(path)["tables"])
    expect(phone.page.locator(".scores .who").first).to_have_text(first)
    first_url = phone.page.url

    organizer.click_buttons("Swap seats")
    organizer.select_option("Move", f"{first}, table 1")
    organizer.select_option("In exchange for", f"{second}, table 2")
    organizer.click_buttons("Swap")
    expect(phone.page.locator(".scores .who").first).to_have_text(second)
    open_page(first_url).expect_text("Table 1, round 1")

    server.post_json(f"{path}/players", {"players": ["Late"]})
    spare_phone.expect_text("Table 3, round 1")
    organizer.click_buttons("End the round", "End it")
    phone.expect_text("Round 1 is over.")
    winner = server.get_json(path)["tables"][0]["players"][0]
    enter_winner(organizer, "Table 1, round 1", winner)
    phone.expect_text(f"{winner} won 1.")


def test_roster_combines_a_file_with_known_players(server, open_page, tmp_path):
    server.create_table(["Known Kim", "Other"])
    file_path = tmp_path / "roster.csv"
    file_path.write_bytes('Name,Class\r\n"Lee, Ann",4\r\nZoë,5\r\nzoë,6\r\n'.encode("cp1252"))
    laptop = open_page(f"{server.url}#/club")
    laptop.page.get_by_label("Upload a CSV file").set_input_files(file_path)
    laptop.expect_text("zoë (lines 3 and 4)")
    laptop.page.get_by_text("Pick known players").click()
    laptop.click_buttons("Known Kim")
    laptop.expect_text("3 players")
    laptop.page.get_by_label("Minutes a round").fill("12")
    laptop.select_option("Each round", "First to 2 wins")
    laptop.click_buttons("Seat round 1")
    path = get_tournament_path(laptop.page)
    expect(laptop.page.get_by_role("timer")).to_have_text("12:00")

    laptop.click_buttons("Result")
    laptop.dialog.get_by_label("Zoë").fill("2")
    laptop.click_buttons("Save the result")

    expect(laptop.page.locator(".round-tables .pill")).to_have_text("Entered")
    assert server.get_json(path)["tables"][0]["wins"] == {"Lee, Ann": 0, "Zoë": 2, "Known Kim": 0}


@pytest.mark.parametrize("table_size", [4, 8])
def test_projector_fits_64_players_on_one_screen(server, open_page, table_size):
    players = [f"Alexandra Martin {number}" for number in range(64)]
    state = server.post_json("/api/tournaments", {"players": players, "table_size": table_size})
    link = server.get_json(f"/api/tournaments/{state['id']}/links")["projector"]["link"]
    page = open_page(f"{link}#/history", viewport=PROJECTOR_VIEWPORT).page
    expect(page.locator(".seats bdi")).to_have_count(64)
    expect(page.locator("#page").locator("a, button")).to_have_count(0)
    assert page.locator(".seats bdi, .projector section, aside").evaluate_all(
        """elements => elements.every(element =>
            element.scrollHeight <= element.clientHeight + 1 &&
            element.scrollWidth <= element.clientWidth + 1 &&
            element.getBoundingClientRect().bottom <= innerHeight &&
            parseFloat(getComputedStyle(element).fontSize) >= 30)"""
    )
