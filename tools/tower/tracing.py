"""Shading by traced rays, which carries light into a tower's gaps and round its corners.

The simulator's own shading only darkens a gap. A reader trained on that alone takes a well-lit gap
for a block.
"""

from collections.abc import Sequence

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene
from numpy.random import Generator

from rig.picture import Array
from rig.sim.render import Camera, Light, Scene, Solid
from rig.sim.render.arrays import column, dot
from rig.sim.render.shading import facing, glare, towards_eye
from rig.sim.render.skin import NORMALS, TILE_AXES
from rig.sim.render.surfaces import Surfaces

PATCHES = 3  # patches along each side of a face
PATCH_RAYS = 16  # rays from each patch
BOUNCES = 4
TILE = 4  # side of a tile, pixels; its pixels cast different rays, and the results are averaged
PIXEL_RAYS = 3  # rays from each pixel
SQUARE = 3.0  # mm; a box with rounder edges than this does not stop rays
BURIED = 1.0  # mm; a ray shorter than this came from a covered part of a patch
NEAR = 4.0  # width of a seam's shade, mm
LIFT = 0.6  # mm from its surface at which a ray starts
HARD = 0.05  # softness below which a light casts a sharp shadow, radians


def traced(rng: Generator, scene: Scene, camera: Camera, seen: Surfaces) -> Array:
    """The linear light (3 x N) that leaves each surface for the camera."""
    radiosity = _Radiosity(rng, scene)
    gloss, roughness, _, seam = seen.finish
    to_eye = towards_eye(camera, seen.point)
    start = seen.point + seen.normal * LIFT
    row, across = np.divmod(seen.pixel, camera.size[0])
    place = row % TILE * TILE + across % TILE

    gathered = np.zeros((4, len(place)), np.float32)
    for rays in rng.permutation(_spiral(TILE * TILE * PIXEL_RAYS).T).reshape(PIXEL_RAYS, -1, 3):
        found, reach = radiosity.seen(start, _scattered(seen.normal, rays.T[:, place]))
        gathered += np.vstack([found, reach < NEAR]) / PIXEL_RAYS
    shares = [
        radiosity.lit(light, start, _spiral(TILE * TILE)[:, rng.permutation(TILE * TILE)[place]])
        for light in scene.lights
    ]
    averaged = _tile_mean(np.vstack([gathered, *shares]), seen, camera.size[0])

    arriving, steep = averaged[:3], (1 - np.clip(dot(seen.normal, to_eye), 0, 1)) ** 2
    mirror = arriving * (0.015 + 0.3 * steep * steep)
    for light, sharp, soft in zip(scene.lights, shares, averaged[4:], strict=True):
        share = facing(light, seen.normal) * (sharp if light.softness < HARD else soft)
        arriving = arriving + column(light.colour) * share
        shine = glare(light, seen.normal, to_eye, roughness) * np.minimum(share * 4, 1)
        mirror += column(light.colour) * shine
    dark = seam * np.clip(0.15 + 8 * averaged[3], 0, 1)
    leaving: Array = (seen.albedo * arriving + mirror * gloss) * (1 - dark)
    return leaving


class _Radiosity:
    """The scene's boxes, and the light that leaves each patch of them after several bounces."""

    def __init__(self, rng: Generator, scene: Scene) -> None:
        boxes = [solid for solid in scene.solids if solid.radii.max() < SQUARE]
        corner, first, second, normal = _faces(boxes)
        beyond = corner + first + second
        triangles = [corner, corner + first, corner + second, beyond, corner + second]
        self._embree = EmbreeScene()
        TriangleMesh(self._embree, np.stack([*triangles, corner + first], 1).reshape(-1, 3, 3))

        self._sky = column(scene.ambient)
        window = rng.normal(0, 1, 3) + np.array([0, 0, 0.7])
        self._window = (window / np.linalg.norm(window) * rng.random()).astype(np.float32)
        table = (scene.ground.texture.mean((0, 1)) / 255) ** 2 if scene.ground else 0
        self._table = column(scene.daylight * table * 0.8)

        face, across, down, _ = np.indices((len(corner), PATCHES, PATCHES, PATCH_RAYS))
        u, v = (
            (cell.reshape(-1, 1) + rng.random((cell.size, 1))) / PATCHES for cell in (across, down)
        )
        face = face.ravel()
        normals = normal[face].T
        start = (corner[face] + first[face] * u + second[face] * v).T + normals * 0.02
        sphere_points = _spiral(997)[:, rng.integers(997, size=len(face))]
        rays = _scattered(normals, sphere_points)
        patch, reach = self._hit(start, rays)
        falling = np.where(patch < 0, self._surroundings(start, rays), 0)
        for light in scene.lights:
            share = facing(light, normals) * self.lit(light, start, sphere_points)
            falling += column(light.colour) * share

        # Only the uncovered part of a patch is ever seen, so only that part's light counts.
        weights = (reach > BURIED).reshape(-1, PATCH_RAYS).astype(np.float32)
        weights /= np.maximum(weights.sum(1, keepdims=True), 1)
        colours = np.array([box.skin.colour * box.tint / 255 for box in boxes]) ** 2
        albedo = (colours.T * rng.uniform(0.65, 1.3)).clip(0, 0.9).repeat(6 * PATCHES**2, 1)
        self._leaving = np.zeros((3, albedo.shape[1] + 1), np.float32)
        for _ in range(BOUNCES):
            arriving = (falling + self._leaving[:, patch]).reshape(3, -1, PATCH_RAYS)
            self._leaving[:, :-1] = albedo * np.einsum("cpr,pr->cp", arriving, weights)

    def seen(self, start: Array, rays: Array) -> tuple[Array, Array]:
        """The light that comes back along each ray, and from how far."""
        patch, reach = self._hit(start, rays)
        return np.where(patch < 0, self._surroundings(start, rays), self._leaving[:, patch]), reach

    def lit(self, light: Light, start: Array, jitter: Array) -> Array:
        rays = column(light.towards) + jitter * (light.softness if light.softness >= HARD else 0)
        return np.asarray(self._embree.run(_rows(start), _rows(rays), query="OCCLUDED") < 0)

    def _hit(self, start: Array, rays: Array) -> tuple[Array, Array]:
        """The patch that each ray meets, or -1, and how far away it is."""
        hit = self._embree.run(_rows(start), _rows(rays), output=1)
        face, flipped = np.divmod(hit["primID"], 2)
        u, v = (
            (np.abs(flipped - hit[axis]) * PATCHES).astype(int).clip(0, PATCHES - 1)
            for axis in "uv"
        )
        return np.where(face < 0, -1, (face * PATCHES + u) * PATCHES + v), hit["tfar"]

    def _surroundings(self, start: Array, rays: Array) -> Array:
        """Return the light for rays that miss: a room brighter on one side, or the shaded table."""
        x, y = start[:2] - rays[:2] * start[2] / np.minimum(rays[2], -1e-3)
        table = self._table * (1 - 0.75 / (1 + ((x * x + y * y) / 50**2) ** 2))
        sky = self._sky * (0.9 + 0.9 * self._window @ rays)
        return np.asarray(np.where(rays[2] < 0, table, sky))


def _faces(boxes: Sequence[Solid]) -> list[Array]:
    """For each face: a corner, the two edges that leave it, and the normal."""
    turns, centres = np.array([box.turn for box in boxes]), np.array([box.centre for box in boxes])
    halves = np.array([box.half for box in boxes])[:, None]
    first, second = np.eye(3)[np.repeat(TILE_AXES, 2, 0).T]
    own = [(NORMALS - first - second) * halves, 2 * first * halves, 2 * second * halves]
    vectors = [each @ turns.swapaxes(1, 2) for each in (*own, NORMALS)]
    vectors[0] += centres[:, None]
    return [each.reshape(-1, 3).astype(np.float32) for each in vectors]


def _spiral(count: int) -> Array:
    """Unit vectors (3 x count), spread evenly over the sphere."""
    z = 1 - (2 * np.arange(count) + 1) / count
    around = np.sqrt(1 - z * z) * np.exp(1j * np.pi * (3 - 5**0.5) * np.arange(count))
    return np.array([around.real, around.imag, z], np.float32)


def _scattered(normal: Array, sphere_points: Array) -> Array:
    """Turn evenly spread directions into the cosine-weighted ones of a matt surface."""
    rays = normal * 1.01 + sphere_points
    return np.asarray(rays / np.sqrt(dot(rays, rays)))


def _rows(columns: Array) -> Array:
    return np.ascontiguousarray(columns.T, np.float32)


def _tile_mean(values: Array, seen: Surfaces, width: int) -> Array:
    """Each pixel's mean over a tile round it, of the pixels that show the same face."""
    margin = TILE * width
    index = np.full(seen.pixel.max() + 2 * margin, -1)
    index[seen.pixel + margin] = np.arange(len(seen.pixel))
    face = seen.solid * 6 + seen.face
    sums = np.vstack([values, np.ones_like(values[0])])
    for stride in (1, width):
        total = np.zeros_like(sums)
        for step in range(-TILE // 2, TILE // 2 + 1):
            other = index[seen.pixel + margin + step * stride]
            weight = np.float32(0.5 if abs(step) == TILE // 2 else 1)
            total += sums.take(other, 1) * (((other >= 0) & (face[other] == face)) * weight)
        sums = total
    return np.asarray(sums[:-1] / sums[-1])
