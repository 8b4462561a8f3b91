"""A served rig, and real browsers' screens on it."""

import re
from contextlib import ExitStack, contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from rig.app.serving import WebServer
from rig.table import actions
from rig.table.play import new_id

HOST = "storeyteller.local"
TABLET, UPRIGHT_TABLET, PHONE, TV = (1024, 768), (768, 1024), (390, 844), (1920, 1080)
DOUBLE_TAP_MILLISECONDS = 320

LAYOUT_FAULTS = """() => {
  const faults = [];
  const scope = [...document.querySelectorAll("dialog[open]")].at(-1);
  const name = (node) => `${node.localName}.${node.className} ${node.innerText?.slice(0, 30)}`;
  for (const node of scope ? [] : document.querySelectorAll("html, main, main > section")) {
    if (node.scrollHeight > node.clientHeight + 1 || node.scrollWidth > node.clientWidth + 1) {
      faults.push(`scrolls: ${name(node)}`);
    }
  }
  for (const node of (scope ?? document).querySelectorAll("button, a, input, select, summary")) {
    const { width, height } = node.getBoundingClientRect();
    if (width && Math.min(width, height) < 47.5) faults.push(`small: ${name(node)}`);
  }
  return faults;
}"""


class Screen:
    def __init__(self, page):
        self.page = page
        self.taps = 0

    def button(self, name):
        """In the topmost dialog, if one is open. A string must match the start of the name."""
        dialogs = self.page.locator("dialog[open]")
        scope = dialogs.last if dialogs.count() else self.page
        pattern = re.compile(rf"^\W*{re.escape(name)}") if isinstance(name, str) else name
        return scope.get_by_role("button", name=pattern).first

    def tap(self, name):
        """Taps, waits for the rig's answer, and leaves time so that the next is no double tap."""
        self.taps += 1
        self.button(name).click()
        self.page.wait_for_timeout(DOUBLE_TAP_MILLISECONDS)
        self.page.evaluate(
            "async () => { while (window.posting) await new Promise(requestAnimationFrame) }"
        )

    def shows(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def does_not_show(self, text):
        expect(self.page.get_by_text(text)).to_have_count(0)

    def resize(self, size):
        self.page.set_viewport_size({"width": size[0], "height": size[1]})

    def layout_faults(self):
        """What scrolls, and what is too small to touch."""
        return self.page.evaluate(LAYOUT_FAULTS)

    def serious_violations(self):
        found = (
            Axe()
            .run(self.page, options={"preload": False, "resultTypes": ["violations"]})
            .response["violations"]
        )
        return [
            f"{violation['id']}: {node['html'][:120]}"
            for violation in found
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]


COUNT_POSTS = """{
  const fetch = window.fetch;
  window.posting = 0;
  window.fetch = async (path, options) => {
    const counted = Number(Boolean(options?.method) && options.method !== "GET");
    window.posting += counted;
    const done = () => setTimeout(() => (window.posting -= counted), 30);
    return fetch(path, options).finally(done);
  };
}"""


class Venue:
    def __init__(self, browser, rig, sim=None, stepped=None):
        self.rig, self.sim, self.stepped = rig, sim, stepped
        self.errors = []
        self._browser = browser
        self._opened = ExitStack()
        self._serving = self._opened.enter_context(ExitStack())
        self.port = self._serving.enter_context(WebServer(rig, "127.0.0.1", 0)).port
        self.address = f"http://{HOST}:{self.port}"

    def close(self):
        self._opened.close()
        assert not self.errors, self.errors

    def screen(self, role="gm", size=TABLET):
        """A new device, paired in that role, or not paired if the role is None."""
        context = self._browser.new_context(
            viewport={"width": size[0], "height": size[1]}, reduced_motion="reduce"
        )
        self._opened.callback(context.close)
        context.set_default_timeout(15_000)
        context.add_init_script(COUNT_POSTS)
        page = context.new_page()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note_policy_breach)
        page.goto(self.address + (f"/pair/{self.rig.pairings.invite(role).code}" if role else "/"))
        return Screen(page)

    def play(self, command, /, **details):
        """What the GM does on some other screen."""
        self.rig.table.act(actions.Command({"type": command, **details}, id=new_id()))

    @contextmanager
    def unreachable(self):
        self._serving.close()
        yield
        self._serving.enter_context(WebServer(self.rig, "127.0.0.1", self.port))

    def pass_time(self, seconds=1.5):
        """Lets the simulated table come to rest, and then so many seconds more go by."""
        while self.sim.busy:
            self.stepped.step()
        until = self.sim.now + seconds
        while self.sim.now < until:
            self.stepped.step()

    def _note_policy_breach(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)
