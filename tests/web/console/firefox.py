"""Real Firefox, through Selenium. Playwright can drive only a build of its own."""

import shutil
import socket
from contextlib import contextmanager

import pytest

from tests.support.processes import TOOLS, wait_until

ENTER = "\ue007"  # as WebDriver writes the key
_GECKODRIVER = TOOLS / "gecko/bin/geckodriver"
_PREFERENCES = {
    "intl.accept_languages": "en-US",
    "ui.prefersReducedMotion": 1,
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "datareporting.policy.dataSubmissionEnabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 1,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
}
_RECORD_ERRORS = """
window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => errors.push(event.violatedDirective));
"""


@contextmanager
def firefox():
    webdriver = pytest.importorskip("selenium.webdriver", reason="needs selenium")
    if not ((program := shutil.which("firefox-esr")) and _GECKODRIVER.exists()):
        pytest.skip("needs firefox-esr, and .ci/install-browser-tools")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    # All but loopback goes to a proxy that refuses: this port is taken, and nothing listens on it.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for scheme in ("http", "ssl"):
            options.set_preference(f"network.proxy.{scheme}", "127.0.0.1")
            options.set_preference(f"network.proxy.{scheme}_port", closed.getsockname()[1])
        for name, value in _PREFERENCES.items():
            options.set_preference(name, value)
        # Given the driver's path, Selenium downloads nothing.
        with webdriver.Firefox(options, webdriver.FirefoxService(str(_GECKODRIVER))) as driver:
            driver.set_window_size(1280, 900)
            yield Tab(driver)


class Tab:
    """Each method waits for what it needs, as Playwright's do."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, url):
        self.driver.get(url)
        self.driver.execute_script(_RECORD_ERRORS)

    def errors(self):
        return self.driver.execute_script("return errors")

    def __call__(self, selector):
        return wait_until(lambda: self.driver.find_elements("css selector", selector), selector)[0]

    def button(self, name):
        path = f"//button[not(@disabled)][normalize-space()='{name}' or @aria-label='{name}']"
        return wait_until(lambda: self.driver.find_elements("xpath", path), name)[0]

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent)"
        return self.driver.execute_script(script, selector)

    def shows(self, selector, *texts):
        wait_until(lambda: self.texts(selector) == list(texts), f"{selector} to show {texts}")

    def plan(self, text):
        self("#text").clear()
        self("#text").send_keys(text)
        self("#make-plan").click()
