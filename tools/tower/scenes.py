"""Random towers, stumps and heaps, with what lies round them, the light and the camera."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from rig.picture import Array
from rig.sim.render import (
    Camera,
    Light,
    Skin,
    Solid,
    Stack,
    hand,
    heap,
    prop,
    rotation,
    stack,
    textures,
)
from rig.sim.render.arrays import Bgr
from tools.dice.surfaces import any_colour, log_uniform
from tools.tower.sets import LENGTH, BlockSet

PIXELS_PER_MM = 0.88
PATTERNS = ("111", "101", "010", "110", "011", "100", "001")
# Each row is how often each pattern occurs, from a fresh tower to one built for height, as in
# DieScraper.
GAMES = (
    (1, 0, 0, 0, 0, 0, 0),
    (0.88, 0.07, 0.01, 0.02, 0.02, 0, 0),
    (0.72, 0.1, 0.04, 0.07, 0.07, 0, 0),
    (0.35, 0.2, 0.15, 0.145, 0.145, 0.005, 0.005),
    (0.2, 0.22, 0.2, 0.18, 0.18, 0.01, 0.01),
    (0.06, 0.36, 0.42, 0.07, 0.07, 0.01, 0.01),
    (0.12, 0.06, 0.54, 0.14, 0.14, 0, 0),
)
GAME_SHARES = (0.06, 0.14, 0.2, 0.2, 0.14, 0.1, 0.16)


@dataclass(frozen=True)
class Falls:
    share: float  # of the tabletops on which the tower has fallen
    stumps: tuple[int, ...]  # the storeys that a fall leaves standing, each as likely as the next


USUAL_FALLS = Falls(0.14, (0, 0, 0, 1, 2, 2, 3, 3, 3, 4, 5))


@dataclass(frozen=True, eq=False)
class Tabletop:
    layers: list[str]
    # The centre and turn of every slot, filled or not.
    places: dict[tuple[int, int], tuple[Array, Array]]
    pushes: Array  # How far each slot's block was pushed along and left, mm.
    blocks: dict[tuple[int, int], Solid]
    loose: list[Solid]
    hands: list[Solid]
    plate: list[Solid]
    props: list[Solid]
    camera: Camera


def random_tabletop(rng: Generator, blocks: BlockSet, falls: Falls = USUAL_FALLS) -> Tabletop:
    fallen = rng.random() < falls.share
    storeys = int(rng.choice(falls.stumps)) if fallen else _height(rng)
    plate = _plate(rng, blocks) if rng.random() < 0.5 else []
    floor = float(plate[0].centre[2] + plate[0].half[2]) if plate else 0.0
    layers = _layers(rng, storeys)
    places = stack(storeys, blocks.size, _build(rng, blocks, floor), rng)
    pushes = _disturb(rng, places, layers)
    # A coloured set is stacked at random, with a colour to each slot, or with one to each storey.
    order = (None, None, (3, 1), (1, 0))[rng.integers(4)]
    standing = {
        (storey, slot): blocks.block(
            rng, *place, None if order is None else storey * order[0] + slot * order[1]
        )
        for (storey, slot), place in places.items()
        if layers[storey][slot] == "1"
    }
    top = floor + storeys * blocks.size[2]
    azimuth = rng.uniform(0, 360) if rng.random() < 0.6 else _typical_azimuth(rng)
    camera = _camera(rng, azimuth, top, from_above=not storeys and rng.random() < 0.4)
    if not fallen:
        loose = _spares(rng, blocks, azimuth)
    elif rng.random() < 0.5:
        loose = _fallen_blocks(rng, blocks, floor, top)
    else:
        dropped = [blocks.block(rng, (0, 0, 0), np.eye(3)) for _ in range(rng.integers(3, 24))]
        loose = heap(
            dropped, rng, rng.normal(0, 40, 2), rng.uniform(35, 80), [*standing.values(), *plate]
        )
    hands = _hand(rng, azimuth, top) if rng.random() < 0.07 else []
    props = _props(rng, azimuth, top) if rng.random() < 0.3 else []
    return Tabletop(layers, places, pushes, standing, loose, hands, plate, props, camera)


def random_lights(rng: Generator, camera: Camera) -> tuple[list[Light], Bgr]:
    """Return a key light, sometimes others, and the ambient light, from soft to harsh."""
    facing = np.degrees(np.arctan2(camera.position[1], camera.position[0]))
    key = rng.uniform(0.05, 0.9)
    if rng.random() < 0.13:
        height = np.degrees(np.arcsin(-camera.axes[2, 2]))
        flash = Light(facing + rng.normal(0, 6), max(height, 0) + 5, _tinted(rng, key), 0.02)
        lights = [flash]
    else:
        behind = rng.random() < 0.08
        aside, softness = facing + 180 * behind + rng.normal(0, 65), log_uniform(rng, 0.02, 0.6)
        lights = [Light(aside, rng.uniform(12, 80), _tinted(rng, key), softness, key > 0.3)]
    if rng.random() < 0.5:
        fill = _tinted(rng, rng.uniform(0.1, 0.35))
        lights.append(Light(facing + rng.normal(0, 50), rng.uniform(0, 40), fill, 0.3, False))
    if rng.random() < 0.3:  # A window or a low lamp, whose light runs into the gaps.
        low = _tinted(rng, rng.uniform(0.1, 0.4))
        lights.append(Light(facing + rng.uniform(-110, 110), rng.uniform(3, 35), low, 0.4, False))
    return lights, _tinted(rng, (1 - key) * rng.uniform(0.6, 1) + 0.08)


def _tinted(rng: Generator, strength: float) -> Bgr:
    warmth = rng.normal(0, 0.09)
    return (strength * (1 - warmth), strength, strength * (1 + warmth))


def _height(rng: Generator) -> int:
    # Short towers are quick to draw, and have as many tops and bases to learn from as tall ones.
    return int(rng.integers(4, 14) if rng.random() < 0.6 else rng.integers(14, 37))


def _layers(rng: Generator, storeys: int) -> list[str]:
    game = GAMES[rng.choice(len(GAMES), p=GAME_SHARES)]
    layers = [PATTERNS[pick] for pick in rng.choice(len(PATTERNS), storeys, p=game)]
    if layers and rng.random() < 0.65:
        layers[-1] = str(rng.choice([*PATTERNS, "010"]))
    return layers


def _build(rng: Generator, blocks: BlockSet, floor: float) -> Stack:
    sloppiness = log_uniform(rng, 0.12, 3.3)
    room = (LENGTH - 3 * blocks.size[1]) / 2
    return Stack(
        at=(0, 0, floor),
        gap=room * (1 if rng.random() < 0.65 else rng.random()) + sloppiness * rng.uniform(0, 0.7),
        slide=sloppiness * rng.uniform(0.5, 1.5),
        skew=sloppiness * rng.uniform(0.3, 1.2),
        drift=sloppiness * rng.uniform(0.1, 0.8),
        wander=sloppiness * rng.uniform(0.2, 1.3),
        twist=rng.normal(0, 1.2) if rng.random() < 0.15 else 0,
        lean=(rng.normal(0, 0.15 * sloppiness), rng.normal(0, 0.15 * sloppiness)),
    )


def _disturb(
    rng: Generator, places: dict[tuple[int, int], tuple[Array, Array]], layers: list[str]
) -> Array:
    """Shift some blocks in place: those tried and left sticking out, or with room to lie askew.

    Return how far each was pushed when it was tried.
    """
    tried, askew = rng.choice([0, 0, 0.03, 0.07, 0.15]), rng.choice([0, 0.5, 1, 2])
    pushes = rng.normal(0, 14, (len(layers), 3)) * (rng.random((len(layers), 3)) < tried)
    for (storey, slot), (centre, turn) in places.items():
        free = askew * (layers[storey].count("1") == 1 or layers[storey] == "101")
        shift = turn @ (pushes[storey, slot] + rng.normal(0, free), rng.normal(0, 1.2 * free), 0)
        places[storey, slot] = (centre + shift, rotation(rng.normal(0, 2 * free)) @ turn)
    return np.asarray(np.abs(pushes))


def _typical_azimuth(rng: Generator) -> float:
    """Return an azimuth that is square on or near a corner, where people tend to stand."""
    aside = rng.normal(0, 4) if rng.random() < 0.35 else rng.uniform(17, 73)
    return float(90 * rng.integers(4) + aside)


def _camera(rng: Generator, azimuth: float, top: float, from_above: bool) -> Camera:
    # A camera that is placed for a tall tower looks steeply down on a short one.
    steep = rng.random() < (0.42 if top < 170 else 0.2)
    elevation = rng.uniform(24, 48) if steep else rng.uniform(-4, 27)
    distance = log_uniform(rng, max(0.9 * top, 170), max(3 * top, 900))
    lowest = np.degrees(np.arcsin((20 - top / 2) / distance))
    return Camera.orbit(
        (0, 0, top / 2),
        azimuth=azimuth,
        elevation=rng.uniform(45, 89) if from_above else max(elevation, lowest),
        distance=max(distance, 330) if top < 90 else distance,
        size=(1, 1),
        scale=PIXELS_PER_MM,
    )


def _plate(rng: Generator, blocks: BlockSet) -> list[Solid]:
    """A plate, mat or board. One of the blocks' own wood is easily taken for a storey."""
    if rng.random() < 0.4:
        blue, green, red = blocks.skins[0].colour * rng.uniform(0.75, 1.05)
        skin = Skin.plain(textures.wood(rng, (96, 96), (blue, green, red), rng.random()))
    else:
        skin = Skin.plain(any_colour(rng) * 255)
    side, at = rng.uniform(95, 170), (rng.normal(0, 4), rng.normal(0, 4))
    yaw = rng.normal(0, 4) if rng.random() < 0.7 else rng.uniform(0, 90)
    size = (side, side * rng.uniform(1, 1.15), log_uniform(rng, 2, 16))
    plate = prop(size, skin, at, yaw, round_=rng.random() < 0.12, distant=True)
    return [plate.moved((0, 0, rng.choice([0, 0, 4, 9])))]


def _around(azimuth: float, reach: float, height: float) -> Array:
    return np.asarray(rotation(azimuth) @ np.array([reach, 0, height]))


def _spares(rng: Generator, blocks: BlockSet, azimuth: float) -> list[Solid]:
    """Blocks that are not in play: dropped anywhere, or piled beside and behind the tower."""
    spares = []
    for _ in range(rng.choice([0, 0, 1, 2, 3, 5])):
        piled = rng.random() < 0.35
        bearing = azimuth + (rng.uniform(65, 295) if piled else rng.uniform(0, 360))
        at, yaw = _around(bearing, rng.uniform(95, 150), 0), rng.uniform(0, 180)
        for level in range(rng.integers(2, 4) if piled else 1):
            yaw += rng.choice([0, 90]) + rng.normal(0, 8)
            for beside in range(rng.integers(1, 4) if piled else 1):
                turn = rotation(yaw, 0, 0 if piled else rng.choice([0, 0, 90]))
                spare = blocks.block(rng, at + turn[:, 1] * (beside - 1) * 26 * piled, turn)
                spares.append(spare.resting(level * blocks.size[2]))
    return spares


def _fallen_blocks(rng: Generator, blocks: BlockSet, floor: float, top: float) -> list[Solid]:
    """Fallen blocks: flat, on edge, leaning on each other, and lying askew on the stump."""
    stump, spread = top > floor, rng.uniform(30, 90)
    middle, depth = rng.normal(0, 45, 2), rng.choice([0, 15, 30, 55])
    fallen_blocks = []
    for _ in range(rng.integers(3, 26)):
        at = np.array([*rng.normal(middle, spread).clip(-150, 150), 0])
        if stump and np.hypot(*at[:2]) < 72:
            at *= rng.uniform(72, 100) / np.hypot(*at[:2])
        lift = depth * rng.random() ** 2
        pitch, roll = rng.normal(0, (22, 30)) if lift > 4 else (0, rng.choice([0, 0, 90]))
        turn = rotation(rng.uniform(0, 360), pitch, roll)
        fallen_blocks.append(
            blocks.block(rng, at, turn).resting(lift * 0.6 + floor * rng.integers(2))
        )
    for level in range(rng.choice([0, 0, 1, 2]) * stump):
        turn = rotation(rng.uniform(20, 70) + 90 * level, rng.normal(0, 12), rng.normal(0, 15))
        fallen_blocks.append(
            blocks.block(rng, (*rng.normal(0, 18, 2), 0), turn).resting(top - 3 + 9 * level)
        )
    return fallen_blocks


def _hand(rng: Generator, azimuth: float, top: float) -> list[Solid]:
    side = azimuth + rng.choice([-1, 1]) * rng.uniform(20, 110)
    tip = _around(azimuth + (side - azimuth) * rng.uniform(-0.5, 1), 50, rng.uniform(10, top + 25))
    blue, green, red = np.array([135, 165, 220]) * rng.uniform(0.3, 1.1) * rng.normal(1, 0.05, 3)
    return hand(tip, side, rng.uniform(0, 50), curl=rng.random(), colour=(blue, green, red))


def _props(rng: Generator, azimuth: float, top: float) -> list[Solid]:
    """A box, a mug or a bottle behind the tower, often of about its height."""
    width, round_ = rng.uniform(35, 90), rng.random() < 0.5
    x, y, _ = _around(azimuth + rng.uniform(130, 230), rng.uniform(130, 220), 0)
    (b0, g0, r0), (b1, g1, r1) = any_colour(rng) * 255, any_colour(rng) * 255
    label = textures.pattern(rng, (48, 48), (b0, g0, r0), (b1, g1, r1))
    skin = Skin.plain(label if rng.random() < 0.5 else (b0, g0, r0))
    size = (width, width, rng.uniform(40, 190) if rng.random() < 0.6 else top + rng.uniform(5, 40))
    return [prop(size, skin, (x, y), rng.uniform(0, 90), round_=round_, distant=True)]
