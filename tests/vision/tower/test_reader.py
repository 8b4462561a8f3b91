import json
from functools import cache

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from rig.app.cli import main
from rig.picture import Box
from rig.sim.render import (
    BlockLook,
    Camera,
    Effects,
    Ground,
    Light,
    Scene,
    Stack,
    block,
    hand,
    heap,
    photograph,
    render,
    textures,
    tower,
)
from rig.sim.table import SimTable
from rig.vision.network import load_network
from rig.vision.readings import TowerReading
from rig.vision.tower import finder, read_tower
from rig.vision.tower.reader import read_in_game

SPARSE = ("111", "101", "110", "011", "010", "111", "101", "110", "111", "100")
BEECH = BlockLook()
PAINTED = BlockLook(colours=((40, 40, 210), (60, 170, 40), (210, 120, 30), (40, 210, 230)), grain=0)
PRINTED = BlockLook(size=(75, 22, 17), words=("Tumble", "Dare 12"), grain=1)
SIZE = (360, 640)


@cache
def photo(layers=SPARSE, look=BEECH, azimuth=225, elevation=14, scale=1.3, fallen=0, hand_at=None):
    """A picture, and which of its pixels are the tower."""
    rng = np.random.default_rng(4)
    solids = list(tower(layers, look, rng, Stack()).values())
    standing = len(solids)
    solids += heap([block(look, rng) for _ in range(fallen)], rng, (10, -20), 50, solids)
    if hand_at:
        solids += hand(hand_at, azimuth - 60)
    scene = Scene(
        solids,
        Ground(textures.planks(rng, (256, 256), (110, 150, 195)), extent=(-300, -300, 300, 300)),
        [Light(azimuth - 35, 45)],
        backdrop=textures.room(rng, SIZE, (190, 200, 205)),
    )
    camera = Camera.orbit(
        (0, 0, 200 / scale),
        azimuth=azimuth,
        elevation=elevation,
        distance=700,
        size=SIZE,
        scale=scale,
    )
    drawn = render(scene, camera, 1.5)
    picture = photograph(drawn.picture, Effects(noise=2, blur=0.6, jpeg=85), rng)
    return picture, (drawn.ids >= 0) & (drawn.ids < standing)


def as_seen(layers):
    """The renderer counts the slots of even storeys from the right, as this camera sees them."""
    return tuple(layer if storey % 2 else layer[::-1] for storey, layer in enumerate(layers))


@pytest.mark.parametrize("look", [BEECH, PAINTED, PRINTED], ids=["beech", "painted", "printed"])
def test_a_corner_view_gives_every_slot(look):
    reading = read_tower(photo(look=look)[0])
    assert (reading.standing, reading.storeys, reading.blocks) == (True, 10, 21)
    assert reading.layers == as_seen(SPARSE)


PAINT_IN_A_GAP = pytest.mark.xfail(
    strict=True, reason="The painted side of a gap could be the end of a block that is pushed in."
)


@pytest.mark.parametrize(
    "look",
    [BEECH, pytest.param(PAINTED, marks=PAINT_IN_A_GAP), PRINTED],
    ids=["beech", "painted", "printed"],
)
def test_a_corner_view_is_sure(look):
    assert read_tower(photo(look=look)[0]).sure


@pytest.mark.parametrize("azimuth", [210, 240])
def test_slots_keep_their_order_when_the_camera_moves_round_the_corner(azimuth):
    assert read_tower(photo(azimuth=azimuth)[0]).layers == as_seen(SPARSE)


def test_a_mirror_reverses_the_slots():
    mirrored = cv2.flip(photo()[0], 1)
    assert read_tower(mirrored).layers == tuple(layer[::-1] for layer in as_seen(SPARSE))


def test_the_tallest_tower_is_counted():
    layers = ("101", "010") * 18
    reading = read_tower(photo(layers, elevation=8, scale=0.8)[0])
    assert (reading.storeys, reading.blocks) == (36, 54)


@pytest.mark.parametrize(
    "box", [Box(90, 0, 270, 640), Box(-50, -400, 900, 900), Box(95, 320, 265, 620)]
)
def test_any_loose_box_gives_the_same_reading(box):
    assert read_tower(photo()[0], box).layers == as_seen(SPARSE)


@pytest.mark.parametrize("zoom", [0.7, 5])
def test_the_size_of_the_picture_does_not_matter(zoom):
    resized = cv2.resize(photo()[0], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    assert read_tower(resized).layers == as_seen(SPARSE)


def test_the_box_chooses_between_two_towers():
    both = np.hstack([photo()[0], photo(("111",) * 6)[0]])
    assert read_tower(both).storeys == 10
    assert read_tower(both, Box(400, 0, 700, 640)).storeys == 6


def test_only_a_small_tower_is_sought_in_the_finest_view(monkeypatch):
    widths, network = [], load_network(finder.MODEL)

    def counted(batch):
        widths.append(batch.shape[2])
        return network(batch)

    monkeypatch.setattr(finder, "load_network", lambda _: counted)
    assert read_tower(photo()[0]).storeys == 10
    assert max(widths) < SIZE[0]
    assert read_tower(photo(scale=0.45)[0]).storeys == 10
    assert max(widths) >= SIZE[0]


def test_a_tower_that_has_grown_in_its_place_is_read_with_no_search(monkeypatch):
    place = read_in_game(photo()[0]).place
    taller = (*SPARSE[:-1], "111", "010")
    monkeypatch.setattr(finder, "load_network", None)
    assert read_in_game(photo(taller)[0], place=place).layers == as_seen(taller)


def test_a_tower_that_has_left_its_place_is_searched_for():
    picture, _ = photo()
    place = read_in_game(picture).place
    assert read_in_game(np.roll(picture, 70, axis=1), place=place).layers == as_seen(SPARSE)
    assert read_in_game(photo(SPARSE[:2], fallen=14)[0], place=place).standing is False


def test_a_pole_behind_the_tower_is_not_read_in_its_place():
    assert read_tower(SimTable(1).tower_camera.picture()).storeys == 10


@pytest.mark.xfail(strict=True, reason="A shaded end with only the table behind it is missed.")
def test_a_far_block_of_the_tables_own_colour_is_counted():
    table = SimTable(2)
    counts = {read_tower(table.tower_camera.picture(), table.tower_box).blocks for _ in range(8)}
    assert counts == {21}


def test_a_low_tower_with_one_block_on_top_stands_in_a_cluttered_room():
    assert read_tower(SimTable(1, blocks=9, storeys=4).tower_camera.picture()).storeys == 4


def test_the_outline_is_tight():
    picture, pixels = photo()
    x, y, width, height = cv2.boundingRect(pixels.astype(np.uint8))
    assert read_tower(picture).outline == pytest.approx((x, y, x + width, y + height), abs=10)


def test_a_face_on_view_gives_storeys_and_no_blocks():
    reading = read_tower(photo(azimuth=182)[0])
    assert (reading.storeys, reading.blocks, reading.layers, reading.sure) == (10, None, None, True)


@pytest.mark.parametrize("stump", [(), ("111", "101"), ("111", "111", "110")])
def test_a_heap_or_a_stump_is_not_standing(stump):
    assert read_tower(photo(stump, fallen=14)[0]) == TowerReading(standing=False, sure=True)


@pytest.mark.parametrize(
    ("storeys", "fallen", "azimuth", "elevation"),
    [(4, 20, 180, 25), (4, 40, 225, 14), (5, 30, 45, 25), (5, 40, 225, 35)],
)
def test_a_low_tower_under_a_heap_is_no_sure_fall(storeys, fallen, azimuth, elevation):
    picture, _ = photo(("111",) * storeys, fallen=fallen, azimuth=azimuth, elevation=elevation)
    reading = read_tower(picture)
    assert reading.standing or not reading.sure


def test_an_empty_table_is_not_taken_for_a_fall():
    assert read_tower(photo(())[0]) == TowerReading(standing=False, sure=False)


@pytest.mark.parametrize("height", [70, 150])
def test_a_hand_on_the_tower_brings_doubt(height):
    reading = read_tower(photo(hand_at=(-45, -30, height))[0])
    assert reading.standing
    assert not reading.sure
    assert not reading.storeys_sure


@pytest.mark.parametrize("rows", [slice(400, None), slice(None, 500)], ids=["top", "base"])
def test_a_tower_cut_off_by_the_pictures_edge_brings_doubt(rows):
    assert not read_tower(photo()[0][rows]).storeys_sure


def test_a_top_whose_far_side_is_out_of_the_picture_brings_doubt():
    picture, pixels = photo((*SPARSE[:-1], "111"), elevation=35)
    top = cv2.boundingRect(pixels.astype(np.uint8))[1]
    assert read_tower(picture[top - 20 :]).storeys_sure
    assert not read_tower(picture[top + 20 :]).storeys_sure


@pytest.mark.parametrize("edge", ["left", "right", "base"])
def test_a_whole_tower_at_the_pictures_edge_is_sure(edge):
    picture, pixels = photo()
    x, y, width, height = cv2.boundingRect(pixels.astype(np.uint8))
    crops = {"left": np.s_[:, x:], "right": np.s_[:, : x + width], "base": np.s_[: y + height + 12]}
    reading = read_tower(np.ascontiguousarray(picture[crops[edge]]))
    assert (reading.storeys, reading.storeys_sure) == (10, True)


def test_a_tower_with_a_side_out_of_the_picture_brings_doubt():
    picture, pixels = photo()
    x = cv2.boundingRect(pixels.astype(np.uint8))[0]
    assert not read_tower(np.ascontiguousarray(picture[:, x + 20 :])).sure


@pytest.mark.parametrize(("shape", "level"), [((480, 640), 0), ((480, 640), 255), ((1, 1), 90)])
def test_a_blank_picture_cannot_be_seen(shape, level):
    assert read_tower(np.full((*shape, 3), level, np.uint8)) == TowerReading(standing=None)


@pytest.mark.parametrize("shape", [(24, 24), (30, 3000), (3000, 30), (480, 640)])
def test_noise_of_any_shape_is_never_a_sure_tower(shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert not read_tower(noise).sure


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("tower.png", photo()[0])
    return tmp_path


def rig_tower(*arguments):
    return CliRunner().invoke(main, ["tower", *arguments])


def test_the_command_prints_json(saved):
    fields = json.loads(rig_tower("tower.png", "--box", "60,0,300,640", "--json").stdout)
    assert fields["file"] == "tower.png"
    assert [fields[key] for key in ("standing", "storeys", "blocks", "sure")] == [
        True,
        10,
        21,
        True,
    ]
    assert fields["layers"] == list(as_seen(SPARSE))
    assert [0, 1] in fields["stability"]["pullable"]


def test_the_command_prints_for_people_and_draws(saved):
    assert rig_tower("tower.png", "--annotate").stdout.startswith(
        "tower.png: 10 storeys, 21 blocks"
    )
    changed = cv2.absdiff(cv2.imread("tower.tower.jpg"), photo()[0]).max(2) > 60
    assert 500 < changed.sum() < changed.size / 4


def test_a_bad_file_is_named_and_the_rest_are_read(saved):
    (saved / "notes.jpg").write_text("not a picture")
    result = rig_tower("notes.jpg", "tower.png")
    assert result.exit_code == 1
    assert "notes.jpg: not a picture" in result.stderr
    assert "10 storeys" in result.stdout


def test_a_box_off_the_picture_is_explained(saved):
    result = rig_tower("tower.png", "--box", "400,0,600,640")
    assert result.exit_code == 1
    assert "outside the picture, which is 360 x 640" in result.stderr
