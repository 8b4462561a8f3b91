"""Random backdrops and camera effects for rendered towers."""

import cv2
import numpy as np
from numpy.random import Generator

from rig.picture import Array, Picture
from rig.sim.render import Effects, photograph, textures
from rig.sim.render.arrays import Bgr
from tools.dice.camera_faults import shaded
from tools.dice.surfaces import SIZE, any_colour, log_uniform, make_surface
from tools.photographs import Photographs

WALLS = 2000
TILE = (SIZE, SIZE)


class Backdrops:
    def __init__(self, rng: Generator, photographs: Photographs) -> None:
        self._surfaces = [make_surface(rng, photographs) for _ in range(WALLS * 3 // 4)]
        kinds = (_room, _room, _room, _shelves, _shelves, _curtain, _plain, _bricks)
        self._walls = [kinds[rng.integers(len(kinds))](rng) for _ in range(WALLS)] + self._surfaces
        self._woods = [_wood(rng) for _ in range(WALLS // 16)]

    def behind(
        self,
        rng: Generator,
        cutout: Array,
        foot: float,
        length: float,
        wood: Array,
        mirrored: Array | None = None,
    ) -> Picture:
        """Return a cutout, whose blocks are `length` pixels long, on a table at row `foot`."""
        height, width = cutout.shape[:2]
        if rng.random() < 0.1:
            level = 255 if rng.random() < 0.7 else int(rng.integers(256))
            backdrop: Array = np.full((height, width, 3), level, np.uint8)
        else:
            zoom = length / 52 * log_uniform(rng, 0.5, 2.5 if rng.random() < 0.9 else 7)
            backdrop = self._patch(rng, self._walls, (width, height), zoom, wood)
            if rng.random() < 0.3:
                self._furnish(rng, backdrop, length, wood)
            if rng.random() < 0.12:
                _shade_wall(rng, backdrop, cutout, length)
            edge = foot - length * log_uniform(rng, 0.4, 6)
            if edge < height:
                tables = self._woods if rng.random() < 0.4 else self._surfaces
                table = self._patch(rng, tables, (width, height), zoom, wood, rng.uniform(0.3, 1))
                slope = rng.normal(0, 0.2) * (np.arange(width) - width / 2)
                below = np.arange(height)[:, None] > edge + slope
                cv2.copyTo(table, below.view(np.uint8), backdrop)
            if rng.random() < 0.5:
                backdrop = cv2.GaussianBlur(backdrop, (0, 0), log_uniform(rng, 0.5, 3))
        recolouring = _recolouring(rng)
        if mirrored is not None:
            backdrop = _polished(rng, backdrop, _over(mirrored, backdrop, recolouring), foot)
        return _over(cutout, backdrop, recolouring)

    def obstacle(self, rng: Generator, size: tuple[int, int], wood: Array) -> Array:
        """Return the surface of something that stands in front of a tower."""
        return self._patch(rng, self._walls, size, log_uniform(rng, 0.5, 4), wood)

    def _furnish(self, rng: Generator, wall: Array, length: float, wood: Array) -> None:
        """Add screens, frames and cupboards, whose level edges can be mistaken for a storey's."""
        height, width = wall.shape[:2]
        for _ in range(rng.integers(1, 5)):
            x, y = rng.integers((width, height))
            wide, tall = (max(round(length * log_uniform(rng, 0.12, 1.2)), 1) for _ in range(2))
            part = wall[max(y - tall, 0) : y + tall, max(x - wide, 0) : x + wide]
            size = (part.shape[1], part.shape[0])
            part[:] = self._patch(rng, self._walls, size, log_uniform(rng, 0.3, 1.5), wood)

    def _patch(
        self,
        rng: Generator,
        bank: list[Picture],
        size: tuple[int, int],
        zoom: float,
        wood: Array,
        squash: float = 1,
    ) -> Array:
        tile = bank[rng.integers(len(bank))]
        angle = rng.normal(0, 0.05) if squash == 1 else rng.uniform(0, np.pi)
        cos, sin = np.cos(angle) / zoom, np.sin(angle) / zoom
        x, y = rng.uniform(0, SIZE / 2, 2)
        placing = np.array([[cos, -sin / squash, x], [sin, cos / squash, y]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        patch = cv2.warpAffine(tile, placing, size, flags=flags, borderMode=cv2.BORDER_REFLECT)
        if rng.random() < (0.5 if bank is self._woods else 0.1):
            tint = wood * rng.uniform(0.65, 1.05) / (np.array(cv2.mean(patch)[:3]) + 1)
            return cv2.transform(patch, np.diag(tint))
        return patch


def photographed(rng: Generator, picture: Array, softest: float = 1.2) -> Picture:
    """Apply random camera effects. `softest` is the most blur, in pixels."""
    warmth, tint = rng.normal(0.03, 0.2), rng.normal(0, 0.06)
    dim, grey = rng.random(2) < (0.3, 0.05)
    exposure = log_uniform(rng, 0.08, 0.6) if dim else log_uniform(rng, 0.6, 1.8)
    effects = Effects(
        exposure=exposure,
        white_balance=(np.exp(-warmth), np.exp(tint), np.exp(warmth)),
        gamma=log_uniform(rng, 0.7, 1.1 if dim else 1.4),
        contrast=rng.uniform(-0.2, 0.2 if dim else 0.7),
        haze=rng.uniform(0, 0.3) if rng.random() < 0.18 else 0,
        saturation=0 if grey else rng.uniform(0, 1.7) if rng.random() < 0.3 else 1,
        uneven=rng.uniform(0.1, 0.5) if rng.random() < 0.35 else 0,
        blur=rng.uniform(0.3, softest) if rng.random() < 0.33 else 0,
        motion=rng.uniform(1.5, 3) if rng.random() < 0.04 else 0,
        noise=log_uniform(rng, 0.8, 4.5) if rng.random() < (0.85 if dim else 0.3) else 0,
        grain=log_uniform(rng, 1, 3),
        sharpen=rng.uniform(0.2, 1.2) if rng.random() < 0.5 else 0,
        jpeg=int(rng.integers(50, 96)) if rng.random() < 0.3 else None,
    )
    return photograph(shaded(rng, picture) if rng.random() < 0.1 else picture, effects, rng)


def _over(cutout: Array, backdrop: Array, recolouring: Array) -> Picture:
    showing = cv2.cvtColor(cv2.extractChannel(cutout, 3), cv2.COLOR_GRAY2BGR)
    behind = cv2.multiply(backdrop, showing, scale=1 / 255)
    return np.asarray(cv2.add(cv2.transform(cutout, recolouring), behind), np.uint8)


def _polished(rng: Generator, table: Array, mirror: Array, foot: float) -> Array:
    """Blend in a table's reflection, smeared downwards and fading away from the tower's foot."""
    blur = log_uniform(rng, 0.3, 2)
    image = cv2.GaussianBlur(
        mirror - table.astype(np.float32), (0, 0), blur, sigmaY=blur * rng.uniform(1, 3)
    )
    fade = np.interp(np.arange(len(table)) - foot, (0, rng.uniform(35, 100)), (1, 0))
    share = fade[:, None, None] * log_uniform(rng, 0.1, 0.65)
    return np.asarray((table + image * share).clip(0, 255), np.uint8)


def _shade_wall(rng: Generator, wall: Array, cutout: Array, length: float) -> None:
    """Add the tower's shadow to the wall behind it, as from a flash or a low lamp."""
    x, y = rng.normal(0, (0.25, 0.12)) * length
    cover = (cutout[..., 3] < 20).astype(np.float32)
    shadow = cv2.warpAffine(cover, np.array([[1, 0, x], [0, 1, y]]), cover.shape[::-1])
    shadow = cv2.GaussianBlur(shadow, (0, 0), log_uniform(rng, 0.4, 3))
    wall[:] = wall * (1 - shadow * rng.uniform(0.15, 0.6))[..., None]


def _recolouring(rng: Generator) -> Array:
    """Return a random 3 x 4 matrix that recolours a cutout's blocks and drops its alpha."""
    order = rng.permutation(3) if rng.random() < 0.08 else np.arange(3)
    depth = rng.normal(0, 0.1)
    gains = np.exp(-depth * np.array([1, 0.4, 0])) * rng.uniform(0.8, 1.25)
    return np.asarray(np.eye(4)[order] * gains[:, None])


def _paint(rng: Generator) -> Bgr:
    blue, green, red = (any_colour(rng) * 255).tolist()
    return (blue, green, red)


def _room(rng: Generator) -> Picture:
    return textures.room(rng, TILE, _paint(rng), int(rng.integers(5, 70)), 0.5)


def _plain(rng: Generator) -> Picture:
    return textures.felt(rng, TILE, _paint(rng))


def _curtain(rng: Generator) -> Picture:
    """Folds that hang down, or the slats of a blind."""
    folds = textures.noise(rng, TILE, (rng.uniform(6, 40), 0)) * rng.uniform(0.05, 0.25) + 0.2
    return textures.mix(_paint(rng), (0, 0, 0), folds if rng.random() < 0.75 else folds.T.copy())


def _bricks(rng: Generator) -> Picture:
    """Bricks or tiles, whose courses can be as tall as storeys."""
    course, length = int(rng.integers(7, 30)), int(rng.integers(20, 70))
    down, across = np.indices(TILE)
    across += down // course * length // 2
    shades = rng.normal(0.15, 0.1, (SIZE, SIZE)).astype(np.float32)
    picture = textures.mix(_paint(rng), (0, 0, 0), shades[down // course, across // length])
    picture[np.minimum(down % course, across % length) < rng.integers(1, 3)] = _paint(rng)
    return picture


def _wood(rng: Generator) -> Picture:
    blue, green, red = np.array([150, 195, 230]) * np.exp(-rng.random() * np.array([1.6, 1.2, 0.7]))
    return textures.planks(rng, TILE, (blue, green, red), int(rng.integers(1, 7)), rng.random())


def _shelves(rng: Generator) -> Picture:
    """Rows of books, upright or in piles: the commonest thing that looks like a tower."""
    picture = np.full((SIZE, SIZE, 3), np.multiply(_paint(rng), 0.4), np.uint8)
    board, row, labelled = _paint(rng), int(rng.integers(40, 130)), rng.random() < 0.5
    for bottom in range(row, SIZE + row, row):
        x = 0
        while x < SIZE:
            spine, top = int(rng.integers(5, 20)), bottom - int(row * rng.uniform(0.5, 0.9))
            cv2.rectangle(picture, (x, top), (x + spine - 2, bottom), _paint(rng), -1)
            if labelled:
                band = top + (bottom - top) // 5
                cv2.rectangle(picture, (x + 1, band), (x + spine - 3, band + 3), (200,) * 3, -1)
            x += spine + int(rng.choice([0, 0, 0, 0, 14]))
        cv2.rectangle(picture, (0, bottom - 2), (SIZE, bottom + row // 16), board, -1)
    return picture if rng.random() < 0.85 else np.ascontiguousarray(picture.swapaxes(0, 1))
