"""The finder, which locates a tower in a picture, and the reader, which reads a strip of it."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from rig.vision.tower.network_io import PART_STRIDE, PARTS, ROW_CHANNELS, STRIP_WIDTH, Cell, Row
from rig.vision.tower.strip_reading import ALONG_FACE
from tools.training import conv

BANDS = 6  # horizontal bands into which each row's features are pooled
# Along a face from its near corner: the middle of each slot, and just past the far corner.
PROBES = [*ALONG_FACE.ravel().tolist(), 1.05]
# Typical near corner x, then (x, y) offsets to the left and right corners, pixels.
USUAL_FACES = [0.0, -36, -10, 36, -10]
FACE_SPREAD = 12  # strip pixels per unit of the network's output


class ResidualBlock(nn.Module):
    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.layers = nn.ModuleList(layers)

    def forward(self, features: Tensor) -> Tensor:
        change = features
        for layer in self.layers:
            change = layer(change)
        return features + change


def _vertical_conv(channels: int, dilation: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(channels, channels, (3, 1), 1, (dilation, 0), (dilation, 1), bias=False),
        nn.BatchNorm2d(channels),
        nn.ReLU(inplace=True),
    )


def _upsampled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


class TowerFinder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv(4, 16, 2, 4), conv(16, 32, 2), conv(32, 32))
        self.middle = nn.Sequential(conv(32, 48, 2), ResidualBlock(conv(48, 48)))
        self.coarse = nn.Sequential(
            conv(48, 64, 2), ResidualBlock(conv(64, 64), conv(64, 64)), conv(64, 48, size=1)
        )
        self.cells = nn.Sequential(conv(48, 48), nn.Conv2d(48, len(Cell), 1))

    def forward(self, pixels: Tensor) -> Tensor:
        middle = self.middle(self.fine(pixels.permute(0, 3, 1, 2)))
        return self.cells(middle + _upsampled(self.coarse(middle)))


class StripReader(nn.Module):
    """A small U-Net that labels the parts, then vertical convolutions that find the storeys.

    A storey's far slots lie rows above its near corner, by as much as the camera looks down. So the
    network also predicts the direction of each storey's two faces, and a second stage samples
    features along them.
    """

    def __init__(self) -> None:
        super().__init__()
        self.probes = nn.Buffer(torch.tensor(PROBES))
        self.usual_faces = nn.Buffer(torch.tensor(USUAL_FACES))
        self.fine = nn.Sequential(
            conv(4, 32, 2, 4), conv(32, 48, 2), ResidualBlock(conv(48, 48), conv(48, 48))
        )
        self.middle = nn.Sequential(conv(48, 80, 2), ResidualBlock(conv(80, 80), conv(80, 80)))
        self.coarse = nn.Sequential(
            conv(80, 96, 2), ResidualBlock(conv(96, 96), conv(96, 96)), conv(96, 80, size=1)
        )
        self.rising = nn.Sequential(ResidualBlock(conv(80, 80)), conv(80, 48, size=1))
        self.merged = conv(48, 64)
        self.parts = nn.Conv2d(64, PARTS, 1)
        self.cues = conv(64, 64, size=1)
        self.gather = conv(64 * BANDS, 128, size=1)
        self.rows = nn.Sequential(
            ResidualBlock(_vertical_conv(128, 1), _vertical_conv(128, 2)),
            ResidualBlock(_vertical_conv(128, 4), _vertical_conv(128, 1)),
        )
        self.first = nn.Conv2d(128, 2 * Row.PUSHED, 1)
        self.faces = nn.Conv2d(128, len(USUAL_FACES), 1)
        self.probed = conv(64 * 2 * len(PROBES) + 128, 128, size=1)
        self.second = nn.Sequential(
            ResidualBlock(_vertical_conv(128, 1), _vertical_conv(128, 2)),
            nn.Conv2d(128, 2 * Row.PUSHED, 1),
        )
        self.pushed = nn.Conv2d(128, 2 * (ROW_CHANNELS - Row.PUSHED), 1)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        fine = self.fine(pixels.permute(0, 3, 1, 2))
        middle = self.middle(fine)
        middle = self.rising(middle + _upsampled(self.coarse(middle)))
        merged = self.merged(fine + _upsampled(middle))
        bands = functional.max_pool2d(self.cues(merged), (1, STRIP_WIDTH // PART_STRIDE // BANDS))
        column = self.rows(self.gather(_stacked(bands)))
        faces = self.faces(column)[..., 0].transpose(1, 2).float() * FACE_SPREAD + self.usual_faces
        seen = _stacked(_along_faces(merged, faces.detach(), self.probes))
        storeys, last = self.second
        probed = storeys(self.probed(torch.cat([seen, column], 1)))
        pairs = self.first(column) + last(probed), self.pushed(probed)
        return torch.cat([_unpaired(each) for each in pairs], 2), self.parts(merged), faces


def _unpaired(pairs: Tensor) -> Tensor:
    """Return the rows of a column in which each cell has the channels of two."""
    return torch.reshape(pairs.permute(0, 2, 3, 1), (pairs.shape[0], -1, pairs.shape[1] // 2))


def _stacked(features: Tensor) -> Tensor:
    """Return the features as one column, whose channels are those of all the columns."""
    return features.permute(0, 2, 3, 1).flatten(2).unsqueeze(2).permute(0, 3, 1, 2)


def _along_faces(features: Tensor, faces: Tensor, probes: Tensor) -> Tensor:
    """For each row, the features at the probes of its left face and then of its right."""
    near, left_x, left_y, right_x, right_y = faces.split(1, 2)
    x = near + torch.cat([left_x * probes, right_x * probes], 2)
    rows = torch.ones_like(near).cumsum(1)
    y = rows - 0.5 + torch.cat([left_y * probes, right_y * probes], 2) / PART_STRIDE
    grid = torch.stack([x * 2 / STRIP_WIDTH, y * 2 / rows[:, -1:] - 1], 3)
    return functional.grid_sample(features.float(), grid, align_corners=False)
