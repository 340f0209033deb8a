"""Renaming and merging players, renewing a link, deleting a word list, and backups."""

from playwright.sync_api import expect


def test_players_are_renamed_and_merged_and_a_backup_restores_them(server, laptop, tmp_path):
    for winner in ("Ann", "Anm"):
        table_path = server.create_table([winner, "Bob"])
        server.post_event(table_path, "split")
        server.post_event(table_path, "award", player=winner)
    laptop.click_link("History")
    chart = laptop.page.locator(".wins-chart").get_by_role("img")
    expect(chart).to_have_accessible_name("Anm: 1 win, Ann: 1 win")
    with laptop.page.expect_download() as download:
        laptop.click_link("Download a backup")
    download.value.save_as(backup_path := tmp_path / "backup.sqlite3")

    laptop.click_buttons("Anm")
    laptop.select_option("Same person as", "Ann")
    laptop.click_buttons("Merge", "Merge")
    expect(chart).to_have_accessible_name("Ann: 2 wins")
    laptop.click_buttons("Ann")
    expect(laptop.dialog.get_by_role("cell")).to_have_text(["2", "2", "0"])
    laptop.page.get_by_label("New name").fill("Annie")
    laptop.click_buttons("Rename")
    expect(chart).to_have_accessible_name("Annie: 2 wins")

    laptop.page.get_by_label("Restore a backup").set_input_files(backup_path)
    laptop.click_buttons("Restore")
    expect(chart).to_have_accessible_name("Anm: 1 win, Ann: 1 win")


def test_rename_reaches_a_phone_until_its_link_is_renewed(laptop, open_page):
    laptop.create_table("Ana", "Ben")
    old_url = laptop.get_invitation_url()
    phone = open_page(old_url, is_phone=True)
    laptop.click_buttons("Change players", "Rename Ana")
    laptop.page.get_by_label("New name").fill("Anna")
    laptop.click_buttons("Rename")
    expect(laptop.get_button("Anna leaves")).to_be_visible()
    expect(phone.page.locator("main .who")).to_have_text(["Anna", "Ben"])

    laptop.click_buttons("Close", "Renew the link", "Renew")
    phone.expect_text("old link stops working")
    expect(laptop.page.locator(".link")).to_have_count(2)
    expect(laptop.page.get_by_text(old_url)).to_have_count(0)


def test_word_list_is_deleted_from_the_setup_form(laptop, tmp_path):
    (list_path := tmp_path / "ours.txt").write_text("cat\ncats\n", encoding="utf-8")
    laptop.page.get_by_label("Upload a word list").set_input_files(list_path)
    laptop.click_buttons("Delete this word list", "Delete")
    options = laptop.page.get_by_role("combobox", name="Dictionary").get_by_role("option")
    expect(options).to_have_text(["Bundled English", "Everyday English"])
