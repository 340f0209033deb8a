"""A page object for Firefox and WebKit, which Selenium drives."""

from base64 import b64encode

from selenium.common import StaleElementReferenceException
from selenium.webdriver.support.wait import WebDriverWait

from calibration.browsing import WEBDRIVER_TIMEOUT_SECONDS

FIND_BUTTON_SCRIPT = """
const container = document.querySelector("dialog[open]") ?? document;
const button = [...container.querySelectorAll("button")].find((element) =>
    (element.getAttribute("aria-label") ?? element.textContent).startsWith(arguments[0]));
if (!button || getComputedStyle(button).pointerEvents === "none") return null;
button.scrollIntoView({ block: "center" });
return button;
"""
# WebDriver cannot operate a native file chooser.
STUB_FILE_CHOOSER_SCRIPT = """
const bytes = Uint8Array.from(atob(arguments[0]), (character) => character.charCodeAt(0));
HTMLInputElement.prototype.click = function () {
    const transfer = new DataTransfer();
    transfer.items.add(new File([bytes], "photo.jpg"));
    this.files = transfer.files;
    this.dispatchEvent(new Event("change"));
};
"""


class WebDriverPage:
    def __init__(self, driver):
        self.driver = driver
        self._wait = WebDriverWait(
            driver, WEBDRIVER_TIMEOUT_SECONDS, 0.1, [StaleElementReferenceException]
        )

    def wait_for_script(self, script, *arguments):
        """Return the first truthy result of the JavaScript function body `script`."""
        return self._wait.until(
            lambda driver: driver.execute_script(script, *arguments), f"{script} {arguments}"
        )

    def click_buttons(self, *name_prefixes):
        for prefix in name_prefixes:
            self.wait_for_script(FIND_BUTTON_SCRIPT, prefix).click()

    def expect_text(self, text):
        self.wait_for_script("return document.body.innerText.includes(arguments[0])", text)

    def set_next_photo(self, path):
        self.driver.execute_script(STUB_FILE_CHOOSER_SCRIPT, b64encode(path.read_bytes()).decode())
