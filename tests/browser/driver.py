"""A served rig, and real browsers' screens on it."""

import math
import re
import time
from contextlib import ExitStack, contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Error, expect

from rig.app.runtime.certificate import own_certificate
from rig.app.runtime.web_server import Https, WebServer
from rig.table import actions
from rig.table.journal.entries import new_id

HOST = "storeyteller.local"
TABLET, UPRIGHT_TABLET, PHONE, TV = (1024, 768), (768, 1024), (390, 844), (1920, 1080)
DOUBLE_TAP_SECONDS, DOUBLE_TAP_PIXELS = 0.32, 30

on_each_screen = pytest.mark.parametrize(
    "size", [TABLET, UPRIGHT_TABLET, PHONE], ids=["landscape", "portrait", "phone"]
)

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
  for (const heading of scope ? [] : document.querySelectorAll(".guide h2")) {
    const text = heading.firstChild;
    for (const word of text?.data?.matchAll(/\\w+/g) ?? []) {
      const range = new Range();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      if (range.getClientRects().length > 1) faults.push(`breaks a word: ${name(heading)}`);
    }
  }
  if (document.getAnimations().length) faults.push("moves, though motion is to be reduced");
  return faults;
}"""

CATCH_UP = """async (version) => {
  const frame = () => new Promise(requestAnimationFrame);
  // The page's policy lets only its own scripts fetch a module, so they must get there first.
  const loaded = () => performance.getEntriesByType("navigation")[0]?.domContentLoadedEventStart;
  while (loaded() === 0) await frame(); // A test's fake clock gives no such entry.
  const { live } = document.getElementById("app") ? await import("/static/js/live.js") : {};
  const deadline = performance.now() + 30000;
  while (window.posting || (live && !(live.get()?.version >= version))) {
    if (performance.now() > deadline) throw new Error("The screen never caught up with the rig.");
    await frame();
  }
}"""


class Screen:
    def __init__(self, page, feed):
        self.page = page
        self.taps = 0
        self._feed = feed
        self._tapped = []

    def button(self, name):
        """In the topmost dialog, if one is open. A string must match the start of the name."""
        dialogs = self.page.locator("dialog[open]")
        scope = dialogs.last if dialogs.count() else self.page
        pattern = re.compile(rf"^\W*{re.escape(name)}") if isinstance(name, str) else name
        return scope.get_by_role("button", name=pattern).first

    def tap(self, name):
        """Taps on an up-to-date screen, never as half of a double tap, and awaits the answer."""
        self.taps += 1
        self.catch_up()
        button = self.button(name)
        spot = _middle(button)
        # The page leaves some buttons out of its count, so any recent tap may be the first half.
        for when, where in self._tapped:
            if math.dist(spot, where) < DOUBLE_TAP_PIXELS:
                time.sleep(max(0, when + DOUBLE_TAP_SECONDS - time.monotonic()))
        button.click()
        self._tapped.append((time.monotonic(), spot))
        self.catch_up()

    def double_tap(self, name):
        """The rig's answer comes between two taps that are stamped a tenth of a second apart."""
        self.catch_up()
        (x, y), began = _middle(self.button(name)), time.time() + DOUBLE_TAP_SECONDS
        browser = self.page.context.new_cdp_session(self.page)
        for count, stamp in ((1, began), (2, began + 0.1)):
            for kind in ("mousePressed", "mouseReleased"):
                click = {"x": x, "y": y, "button": "left", "clickCount": count, "timestamp": stamp}
                browser.send("Input.dispatchMouseEvent", {"type": kind, **click})
            self.catch_up()

    def catch_up(self):
        try:
            self.page.evaluate(CATCH_UP, self._feed.latest.version)
        except Error as error:
            if "navigation" not in error.message:
                raise

    def lose_answers(self, pattern, times=None):
        """The rig gets each such request, but the screen never hears back."""

        def lose(route):
            sent, url = route.request.all_headers(), route.request.url.replace(HOST, "127.0.0.1")
            needed = sent.keys() & {"content-type", "cookie", "if-match"}
            assert route.fetch(url=url, headers={name: sent[name] for name in needed}).status < 500
            route.abort()

        self.page.route(pattern, lose, times=times)

    def shows(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def does_not_show(self, text):
        expect(self.page.get_by_text(text)).to_have_count(0)

    def resize(self, size):
        self.page.set_viewport_size({"width": size[0], "height": size[1]})

    def layout_faults(self):
        """What scrolls or moves, and what is too small to touch."""
        return self.page.evaluate(LAYOUT_FAULTS)

    def serious_violations(self):
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Axe().axe_script)
        found = self.page.evaluate("""async () => {
          const options = { preload: false, resultTypes: ["violations"] };
          return (await axe.run(options)).violations;
        }""")
        return [
            f"{violation['id']}: {node['html'][:120]}"
            for violation in found
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]


def _middle(button):
    return button.evaluate("""(button) => {
      button.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = button.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    }""")


COUNT_POSTS = """{
  const fetch = window.fetch;
  window.posting = 0;
  window.fetch = async (path, options) => {
    const counted = Number(Boolean(options?.method) && options.method !== "GET");
    window.posting += counted;
    const done = () => setTimeout(() => (window.posting -= counted), 30);
    const answer = fetch(path, options);
    if (counted) answer.then((response) => response.clone().text()).then(done, done);
    return answer;
  };
}"""


class BrowserDriver:
    def __init__(self, browser, rig, sim=None, stepped=None, port=0):
        self.rig, self.sim, self.stepped = rig, sim, stepped
        self.errors = []
        self._browser = browser
        self._opened = ExitStack()
        self._serving = self._opened.enter_context(ExitStack())
        self.port = self._serving.enter_context(WebServer(rig, "127.0.0.1", port)).port
        self.address = f"http://{HOST}:{self.port}"
        self.secure_address = None

    def open_https(self, port=0):
        """From now on a GM's screen pairs over HTTPS. Every browser goes past the warning."""
        self._serving.close()
        https = Https(own_certificate(self.rig.folder, [HOST]), (port,))
        server = self._serving.enter_context(WebServer(self.rig, "127.0.0.1", self.port, https))
        self.secure_address = f"https://{HOST}:{server.https_port}"

    def close(self):
        self._opened.close()
        assert not self.errors, self.errors

    def screen(self, role="gm", size=TABLET):
        """A new device, paired in that role, or not paired if the role is None."""
        context = self._browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            reduced_motion="reduce",
            ignore_https_errors=True,
        )
        self._opened.callback(context.close)
        context.set_default_timeout(30_000)
        context.add_init_script(COUNT_POSTS)
        page = context.new_page()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note_policy_breach)
        address = (role == "gm" and self.secure_address) or self.address
        page.goto(address + (f"/pair/{self.rig.pairings.invite(role).code}" if role else "/"))
        return Screen(page, self.rig.table.feed)

    def check_tablet_and_tv(self, moments):
        """At each moment, named by some words that it shows, all fits and passes axe-core."""
        gm, tv = self.screen(), self.screen("viewer", TV)
        for words in moments:
            gm.shows(words)
            for size in (UPRIGHT_TABLET, TABLET):
                gm.resize(size)
                assert (faults := gm.layout_faults()) == [], (words, size, faults)
            assert (faults := tv.layout_faults()) == [], (words, faults)
            assert (faults := gm.serious_violations()) == [], (words, faults)
        assert (faults := tv.serious_violations()) == [], faults

    def play(self, command, /, **details):
        """What the GM does on some other screen."""
        self.rig.table.act(actions.PlayCommand({"type": command, **details}, id=new_id()))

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
