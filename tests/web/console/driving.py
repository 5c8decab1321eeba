"""The console in a browser, as a user drives it."""

import json

import pytest
import requests

from tests.support.processes import STORYMOTION, Process, free_port

STORY = "小明走进教室，老师表扬了他，他激动地跑去告诉朋友"
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
# The browser maps it to loopback, and treats it as it does a LAN address: as not secure.
LAN_NAME = "classroom.test"
JOURNAL = "JSON.parse(localStorage['storymotion.v1.journal'])"


def expect(subject):
    return pytest.importorskip("playwright.sync_api").expect(subject)


def names_in(plan, field="name"):
    """Of its gestures, as the page writes them."""
    moves = [one for one in plan["performance"]["steps"] if one["kind"] == "move"]
    return [move[field].replace("_", " ") for move in moves if move["reason"] != "rest"]


def reports(command):
    return [(event["step"], event["result"]) for event in command["timeline"] if event["step"]]


class Preview(Process):
    def __init__(self, folder, command=STORYMOTION, **settings):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__([*command, "preview", "--port", self.port], folder, settings)

    def start(self):
        return super().start().wait_ready(lambda: self.url in self.stdout)

    def get(self, path, **options):
        return requests.get(self.url + path, timeout=60, **options)

    def plan(self, text, **options):
        body = {"text": text, **options}
        return requests.post(f"{self.url}/v1/plans", json=body, timeout=60).json()


class Console:
    """Motion is reduced by default, so that a new plan waits for Play."""

    def __init__(self, browser, url, robot_id, *, path="/", script=None, **options):
        self.url = url
        self.errors, self.requested, self.tolerated = [], [], []
        usual = {"locale": "en-US", "reduced_motion": "reduce"}
        self.context = browser.new_context(**usual | options)
        self.context.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        self.context.on("weberror", lambda event: self.errors.append(str(event.error)))
        self.context.on("request", lambda request: self.requested.append(request.url))
        if robot_id:
            name, value = "'storymotion.v1.robot'", json.dumps(json.dumps(robot_id))
            self.context.add_init_script(f"if (location.host) sessionStorage[{name}] ??= {value}")
        if script:
            self.context.add_init_script(script)
        self.page = self.context.new_page()
        self.page.goto(url + path)

    def __call__(self, selector):
        return self.page.locator(selector)

    def tolerate(self, *causes):
        """The browser itself logs each request that is refused or lost."""
        self.tolerated += causes

    def unexpected_errors(self):
        return [
            error
            for error in self.errors
            if not (error.startswith("Failed to load") and any(c in error for c in self.tolerated))
        ]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def go_to(self, view):
        self(f"nav a[href='#{view}']").click()

    def become_robot(self):
        """A demo board, whose id is then `robot_id`."""
        expect(self("#send")).to_be_visible()
        self("#model").select_option("demo-board")
        self.button("Use this page as the robot").click()
        expect(self("#robot option:checked")).to_have_text("Page robot · online")
        self.robot_id = self("#robot").input_value()
        return self

    def plan(self, text):
        self("#text").fill(text)
        with self.page.expect_response("**/v1/plans") as reply:
            self("#make-plan").click()
        expect(self("#make-plan")).to_have_attribute("aria-busy", "false")
        return reply.value.json()

    def send(self):
        def is_submission(reply):
            return reply.request.method == "POST" and reply.url.endswith("/commands")

        with self.page.expect_response(is_submission) as reply:
            self("#send").click()
        return reply.value.json().get("command_id")

    def choose_file(self, button, name, content):
        with self.page.expect_file_chooser() as chooser:
            self.button(button).click()
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})

    def load_plan(self, plan):
        self.choose_file("Load plan", "plan.json", json.dumps(plan).encode())

    def shows_actions(self, *names):
        expect(self(".chip b")).to_have_text(list(names))

    def shows_state(self, state):
        expect(self("#sent .badge")).to_have_attribute("data-state", state)

    def fits_its_screen(self):
        width = self.page.viewport_size["width"]
        return self.page.evaluate("document.documentElement.scrollWidth") <= width
