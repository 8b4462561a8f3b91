"""The GM's header and controls stay where they are while the sensors are at work."""

import re
from pathlib import Path

import pytest

from tests.browser.driver import TABLET, TV, UPRIGHT_TABLET

SCRIPTS = Path(__file__).parents[2] / "web/static/js"
FIXED_PARTS = ".bar, .bar > button:not(.lamps), main, .recent, .recent > button, .sim, .sim button"
BOXES = """(nodes) => nodes.map((node) => {
  const { x, y, width, height } = node.getBoundingClientRect();
  return [x, y, width, height].map(Math.round);
})"""
PICTURES_SHOWN = """() =>
  [...document.querySelectorAll(".sim img")].filter((image) => image.naturalWidth).length === 2"""
# Variables that hold only class names which the scripts themselves spell out.
CLASS_VARIABLES = {"look", "kind", "MARK_NAMES[mark]", "side"}


@pytest.mark.parametrize("size", [TABLET, UPRIGHT_TABLET], ids=["landscape", "portrait"])
def test_nothing_moves_during_a_roll_a_pull_and_a_fall(driver, size):
    driver.rig.saved_games.start("diescraper", {"characters": [{"name": "Ana"}]})
    driver.pass_time()
    driver.play("start-scene", kind="horizontal")
    gm = driver.screen(size=size)
    gm.shows("Roll for me")
    parts = gm.page.locator(FIXED_PARTS)
    at_rest = parts.evaluate_all(BOXES)
    assert at_rest[0][3] <= 2 * 48, "the header is one row of buttons, or two when upright"

    for button, sensor in (("Roll", "Dice"), ("Pull", "Tower"), ("Topple", "Tower")):
        gm.page.locator(".sim").get_by_role("button", name=button, exact=True).click()
        gm.catch_up()
        lamps = set()
        while driver.sim.busy:
            driver.stepped.step()
            gm.catch_up()
            lamps.add(gm.page.locator(".lamps").get_attribute("aria-label"))
            assert parts.evaluate_all(BOXES) == at_rest, (button, lamps)
        assert any(f"{sensor} waiting" in label for label in lamps)
        driver.pass_time()


@pytest.mark.parametrize(
    "size", [TABLET, UPRIGHT_TABLET, TV], ids=["landscape", "portrait", "wide"]
)
def test_nothing_moves_when_the_simulated_cameras_first_pictures_arrive(driver, size):
    driver.rig.saved_games.start("diescraper", {"characters": [{"name": "Ana"}]})
    driver.pass_time()
    gm = driver.screen(size=size)
    gm.page.route("**/api/cameras/*", lambda route: route.fulfill(status=503))
    gm.page.reload()
    gm.shows("The players pick what kind")
    gm.shows("No picture")
    gm.page.evaluate("document.fonts.ready")
    parts = gm.page.locator(FIXED_PARTS)
    without_pictures = parts.evaluate_all(BOXES)

    gm.page.unroute("**/api/cameras/*")
    gm.page.wait_for_function(PICTURES_SHOWN)
    assert parts.evaluate_all(BOXES) == without_pictures


def class_expressions(script):
    """Each `${...}` in a class attribute, split at the commas of `classes(...)`."""
    for found in re.finditer(r'class=(?:"[^"$]*)?\$\{(.*?)\}', script):
        expression = re.sub(r"^classes\((.*)\)$", r"\1", found[1])
        yield from re.split(r", (?![^(\[]*[)\]])", expression)


def test_no_state_from_the_server_is_used_as_a_class():
    """A state goes in `data-state`, where no layout rule can match it by accident."""
    computed = [
        f"{path.name}: {expression}"
        for path in SCRIPTS.rglob("*.js")
        for expression in class_expressions(path.read_text(encoding="utf-8"))
        if not re.search(r'(&&|:|^) ?"[\w -]+"\)?$', expression)
        and expression not in CLASS_VARIABLES
    ]
    assert computed == []
