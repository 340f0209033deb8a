"""Times a page with the browser's clock, which excludes Playwright's latency."""

from playwright.sync_api import Browser, Page

from calibration.browsing import LAPTOP_CONTEXT
from calibration.serving import TIMEOUT_SECONDS

_INIT_SCRIPT = """
const getEpochSeconds = (offsetMs = performance.now()) =>
  (performance.timeOrigin + offsetMs) / 1000;
window.inputTime = getEpochSeconds(0);
for (const type of ["click", "change"])
  addEventListener(type, (event) => (window.inputTime = getEpochSeconds(event.timeStamp)), true);

window.watchSelector = (selector) => {
  window.paintTime = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      // A task queued from requestAnimationFrame runs after the paint.
      requestAnimationFrame(() => setTimeout(() => resolve(getEpochSeconds())));
    });
    observer.observe(document, { subtree: true, childList: true, attributes: true });
    setTimeout(() => resolve(null), TIMEOUT_MS);
  });
};
watchSelector("main");
""".replace("TIMEOUT_MS", str(TIMEOUT_SECONDS * 1000))


def open_page(browser: Browser) -> Page:
    """Open an instrumented page in a new context of `browser`."""
    page = browser.new_page(**LAPTOP_CONTEXT)
    page.add_init_script(_INIT_SCRIPT)
    return page


def load_page(page: Page, url: str) -> float:
    """Load `url` and return the seconds from the navigation to the paint of `<main>`."""
    # A URL that differs only in its fragment would not reload the page.
    page.goto("about:blank")
    page.goto(url)
    return measure_paint_latency(page)


def watch_selector(page: Page, selector: str) -> None:
    """Record the time of the first paint after an element that matches `selector` appears."""
    page.evaluate("watchSelector", selector)


def measure_paint_latency(page: Page, input_page: Page | None = None) -> float:
    """Return the seconds from the last input event to the paint of the watched element on `page`.

    The input event is a navigation, click or file selection on `input_page`, by default `page`.
    """
    if (paint_time := page.evaluate("paintTime")) is None:
        raise TimeoutError(
            f"the watched element was not painted within {TIMEOUT_SECONDS} s; "
            f"page text: {page.inner_text('body')!r}"
        )
    return float(paint_time - (input_page or page).evaluate("inputTime"))
