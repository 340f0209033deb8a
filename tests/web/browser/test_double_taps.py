"""Double taps on every control, and taps on a screen that another device has just changed.

The page's clock is paused. So the gap between two taps is exact on a busy machine, and the first
tap's response has always redrawn the screen by the second, which is the worst case.
"""

import time
from typing import NamedTuple

import pytest

from calibration.browsing import PHONE_HOST, build_fake_camera_flags
from companion.rules.edition import ENGLISH
from tests.faults.fault_injection import wait_until
from tests.rendered import render_enrollment_rows, save_scene
from tests.web.browser.page_driver import PageDriver

GAP_MS = 200
PAUSE_MS = 450
CONTEXTS = {
    "phone": {"viewport": {"width": 390, "height": 664}, "is_mobile": True, "has_touch": True},
    "laptop": {"viewport": {"width": 1366, "height": 768}},
}
CONTROLS = "button, a, summary, label.button, .tappable"
# Counts the clicks that reach a control or the sheet's backdrop, and the requests.
RECORDER_SCRIPT = f"""
window.recorded = {{ activations: 0, writes: 0, pending: 0 }};
document.addEventListener("click", ({{ target }}) => {{
    const isControl = target.closest("{CONTROLS}, select") && !target.matches("input");
    if (isControl || target.id === "sheet") recorded.activations++;
}}, true);
const originalFetch = fetch;
window.fetch = async (url, options) => {{
    // A camera sends frames with no tap.
    if (url.includes("/frames")) return originalFetch(url, options);
    recorded.pending++;
    if (options.method !== "GET") recorded.writes++;
    try {{
        const response = await originalFetch(url, options);
        const text = await response.text();
        return Object.assign(response, {{ text: async () => text }});
    }} finally {{
        recorded.pending--;
    }}
}};
if (isSecureContext) {{
    const getUserMedia = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = () => window.hasCamera
        ? getUserMedia({{ video: {{ width: 160, height: 120 }} }})
        : Promise.reject(new DOMException("", "NotFoundError"));
}}
"""


class Scene(NamedTuple):
    """A screen: the events to post, the route to open and the buttons to click to reach it."""

    events: str = ""
    route: str = "table/{id}"
    buttons: tuple[str, ...] = ()
    game: str = "bananagrams"
    scheme: str | None = None
    """If set, the page is opened at PHONE_HOST and not on loopback."""
    owner: str = ""
    camera_text: str = ""
    """If set, the table's camera is turned on first, and this text shows that it is running."""


WON = "split,bananas Ann,typed,win"
SCENES = {
    "ready": Scene(),
    "playing": Scene("split,peel"),
    "turns": Scene("split", game="appletters"),
    "who called": Scene("split", buttons=("Bananas!",)),
    "ending": Scene("split", buttons=("End the hand",)),
    "set bunch": Scene("split", buttons=("Set the bunch",)),
    "two calls": Scene("split,bananas Ann,bananas Bob"),
    "typing": Scene("split,bananas Ann", buttons=("Type the grid",)),
    "typed grid": Scene("split,bananas Ann,typed"),
    "photo": Scene("split,bananas Ann,two-players.jpg"),
    "tile editor": Scene("split,bananas Ann,typed", buttons=("A, row 1, column 1",)),
    "word": Scene("split,bananas Ann,typed", buttons=("AT: good",)),
    "champion": Scene(f"{WON},{WON}"),
    "players": Scene(buttons=("Change players",)),
    "rename": Scene(buttons=("Change players", "Rename Ann")),
    "renew link": Scene("split", buttons=("Invite", "Renew the link")),
    "tables": Scene(route="tables"),
    "setup": Scene(route="new"),
    "check": Scene(route="check"),
    "history": Scene(WON, route="history"),
    "record": Scene(WON, route="history", buttons=("Bob",)),
    "delete": Scene(WON, route="history", buttons=("Delete all",)),
    "own phone": Scene("split", scheme="http", owner="Ann"),
    "scanner offer": Scene("split", buttons=("Use the live scanner",), scheme="http"),
    "scanner": Scene("split,bananas Ann", buttons=("Scan the grid",), scheme="https"),
    "bad word": Scene("split,bananas Ann,rotten-banana.jpg"),
    "zoomed": Scene("split,bananas Ann,typed", buttons=("Zoom in: the grid",)),
    "camera": Scene("split", camera_text="Practice"),
    "camera call": Scene("split", buttons=("Ann",), camera_text="Practice"),
    "aim": Scene(route="camera/{id}", camera_text="Flip the picture"),
    "teaching": Scene(route="check", buttons=("Teach",)),
    "lesson": Scene(route="check", buttons=("Teach", "Choose the photo")),
}
# Each leaves the page, which discards the recorder's counts.
NAVIGATING_LABELS = ("Continue to the warning",)
REPEATABLE_LABELS = ("Peel", "Turn tile")


class TapDriver(PageDriver):
    def __init__(self, page, server, sample_directory):
        super().__init__(page)
        self.server, self.sample_directory = server, sample_directory

    def open_scene(self, scene):
        """Replace all tables by a new one, and show `scene` without reloading the page."""
        url = self.server.url
        if scene.scheme:
            port = self.server.tls_port if scene.scheme == "https" else self.server.port
            url = f"{scene.scheme}://{PHONE_HOST}:{port}/?token={self.server.token}"
        if scene.camera_text or scene.owner:
            # Only a page load stops the camera, or imports a preference.
            self.page.goto("about:blank")
            self.page.goto(f"{url}&set-owner={scene.owner}#/table/unknown")
        # An unknown table's route shows only an error, so no element of the last scene remains.
        self.page.goto(f"{url}#/table/unknown")
        self.page.get_by_text("There is no such table.").wait_for()
        self.server.send_request("DELETE", "/api/games")
        players = ["Ann", "Bob", "Cy", "Di"]
        self.table_path = self.server.create_table(players, game=scene.game, wins_needed=2)
        for event in filter(None, scene.events.split(",")):
            if event == "typed":
                self.server.post_json(f"{self.table_path}/typed", {"grid": "AT"})
            elif event.endswith(".jpg"):
                photo = (self.sample_directory / event).read_bytes()
                self.server.post_json(f"{self.table_path}/photo", photo)
            else:
                body = dict(zip(["type", "player"], event.split(), strict=False))
                self.server.post_json(f"{self.table_path}/events", body)
        route = scene.route.format(id=self.table_path.rpartition("/")[2])
        self.page.goto(f"{url}#/{route}")
        self.page.locator("main h1").wait_for()
        self.advance_clock(PAUSE_MS)
        if scene.camera_text:
            self.start_camera(scene.camera_text)
        for name in scene.buttons:
            if name == "Choose the photo":
                self.upload_alphabet_photo()
            else:
                self.click_buttons(name)
            self.advance_clock(PAUSE_MS)
        self.page.evaluate("Object.assign(recorded, { activations: 0, writes: 0 })")

    def start_camera(self, expected_text):
        self.page.evaluate("window.hasCamera = true")
        self.click_buttons("Turn the camera on")
        wait_until(lambda: self.advance_clock(20) or self.get_button(expected_text).is_visible())
        self.advance_clock(PAUSE_MS)

    def upload_alphabet_photo(self):
        path = self.server.data_directory.parent / "alphabet.jpg"
        if not path.exists():
            save_scene(render_enrollment_rows(ENGLISH.alphabet), path)
        self.dialog.get_by_label("Choose the photo").set_input_files(path)
        self.dialog.get_by_label("Name of this set").fill("Ours")

    def advance_clock(self, milliseconds):
        """Wait until every response is drawn, and then advance the page's clock."""
        wait_until(lambda: self.page.evaluate("recorded.pending === 0"))
        self.page.clock.run_for(milliseconds)

    def locate_controls(self):
        dialog = self.page.locator("dialog[open]")
        container = dialog if dialog.is_visible() else self.page.locator("#page")
        # A link with a target leaves the product.
        return container.locator(f":is({CONTROLS}):not(:disabled, [target]):visible")

    def list_control_labels(self):
        return self.locate_controls().evaluate_all(
            "controls => controls.map(control => control.ariaLabel ?? control.textContent)"
        )

    def tap_twice(self, control):
        control.evaluate("element => element.scrollIntoView({ block: 'center' })")
        box = control.bounding_box()
        point = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        has_touch = self.page.evaluate("navigator.maxTouchPoints > 0")
        for _ in range(2):
            (self.page.touchscreen.tap if has_touch else self.page.mouse.click)(*point)
            self.advance_clock(GAP_MS)

    def get_state(self):
        return self.server.get_json(self.table_path)


@pytest.fixture(scope="module")
def chromium_flags():
    return build_fake_camera_flags()


@pytest.fixture(params=CONTEXTS)
def driver(request, chromium, server, sample_directory):
    with chromium.new_context(**CONTEXTS[request.param], ignore_https_errors=True) as context:
        context.add_init_script(RECORDER_SCRIPT)
        context.clock.install()
        context.clock.pause_at(time.time() + 60)
        page = context.new_page()
        page.on("filechooser", lambda _: None)
        page_errors = []
        page.on("pageerror", lambda error: page_errors.append(error))
        yield TapDriver(page, server, sample_directory)
    assert page_errors == []


@pytest.mark.slow
@pytest.mark.parametrize("scene_name", SCENES)
def test_double_tap_on_every_control_is_one_action(driver, scene_name):
    driver.open_scene(scene := SCENES[scene_name])
    labels, failures = driver.list_control_labels(), []
    # The bar is the same on every screen, and the tiles of a photo or an alphabet are alike.
    has_bar = not driver.page.locator("dialog[open]").is_visible() and scene_name != "playing"
    first_index = driver.page.locator(f".bar :is({CONTROLS})").count() if has_bar else 0
    is_tile = [len(label) == 1 or label.startswith("Turn tile") for label in labels]
    indices = [
        index
        for index in range(first_index, len(labels))
        if not is_tile[index] and labels[index] not in NAVIGATING_LABELS
    ]
    indices += [index for index in range(len(labels)) if is_tile[index]][:1]
    assert indices
    for index in indices:
        # A tap can change state that outlives its screen, such as the camera's.
        if driver.list_control_labels() != labels:
            driver.page.reload()
            driver.open_scene(scene)
        driver.tap_twice(driver.locate_controls().nth(index))
        recorded = driver.page.evaluate("recorded")
        expected_count = 2 if labels[index].startswith(REPEATABLE_LABELS) else 1
        if recorded["activations"] != expected_count or recorded["writes"] > expected_count:
            failures.append((labels[index], recorded))
        driver.open_scene(scene)
    assert not failures, failures


def test_double_tap_does_not_reach_the_next_screen(driver):
    for scene_name, button_name, expected_fields in [
        ("ready", "Split", {"phase": "playing", "bunch": 60}),
        ("playing", "Dump", {"bunch": 54}),
        ("playing", "Peel", {"bunch": 48}),
        ("playing", "Bananas!", {"phase": "playing"}),
        ("playing", "End the hand", {"phase": "playing"}),
        ("typed grid", "Win", {"phase": "ready", "hand": 1}),
        ("two calls", "Rotten banana about 36 tiles go back", {"out": ["Ann"]}),
        ("players", "Ann leaves", {"players": ["Bob", "Cy", "Di"]}),
    ]:
        driver.open_scene(SCENES[scene_name])
        driver.tap_twice(driver.get_button(button_name))
        state = driver.get_state()
        assert {name: state[name] for name in expected_fields} == expected_fields, button_name
        prompt = driver.page.get_by_role("heading", name="Who called Bananas?")
        assert (driver.dialog.is_visible() or prompt.is_visible()) == (
            button_name in ("Bananas!", "End the hand", "Ann leaves")
        )


@pytest.mark.parametrize(
    ("scene_name", "other_event", "button_name"),
    [
        ("two calls", {"type": "rotten", "player": "Ann"}, "Rotten banana about 48 tiles go back"),
        ("playing", {"type": "undo"}, "Undo split"),
    ],
)
def test_tap_just_after_another_devices_tap_is_ignored(
    driver, scene_name, other_event, button_name
):
    driver.open_scene(SCENES[scene_name])
    expected_state = driver.server.post_json(f"{driver.table_path}/events", other_event)
    driver.page.locator(":root.guard-undo").wait_for(state="attached")
    driver.tap_twice(driver.get_button(button_name))
    assert driver.get_state() == expected_state


def test_form_is_submitted_once_however_slow_the_response(driver):
    driver.open_scene(SCENES["setup"])
    held_routes = []
    driver.page.route("**/api/games", lambda route: held_routes.append(route))
    for _ in range(2):
        driver.click_buttons("Set the table")
        driver.page.clock.run_for(PAUSE_MS)
    assert driver.page.evaluate("[recorded.activations, recorded.writes]") == [2, 1]
    for route in held_routes:
        route.abort()


def test_repeated_key_counts_once_but_a_key_sequence_is_not_delayed(driver):
    driver.open_scene(SCENES["playing"])
    for key in "ddppb1":
        driver.page.keyboard.press(key)
        driver.advance_clock(50)
    state = driver.get_state()
    assert (state["bunch"], state["undo_label"]) == (56 - 2 - 2 * 4, "Ann's call")
