"""The first stages of a pretrained ResNet-18, for networks that see a picture's features."""

from collections.abc import Callable
from typing import Any

import click
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from tools.samples import seed_everything
from tools.training import TrainingRun, conv

PRETRAINED = "timm/resnet18.a1_in1k"
# How much red, green and blue each of a picture's features stands for.
FEATURE_COLOURS = torch.tensor([[1, 1, 1], [0.33, 0.33, -0.66], [0.5, -0.5, 0], [0.2, 0.2, 0.2]])


class BasicBlock(nn.Module):
    """A ResNet's block, with the names that the pretrained weights have."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1, self.bn1, _ = conv(inputs, outputs, stride)
        self.conv2, self.bn2, _ = conv(outputs, outputs)
        self.downsample = conv(inputs, outputs, stride, 1)[:2] if stride > 1 else nn.Identity()

    def forward(self, features: Tensor) -> Tensor:
        change = self.bn2(self.conv2(self.bn1(self.conv1(features)).relu()))
        return (self.downsample(features) + change).relu()


class HalfResNet(nn.Module):
    """Two of the four stages, which give 128 channels for every eight pixels."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.conv1, self.bn1, _ = conv(channels, 64, 2, 7)
        self.layer1 = nn.Sequential(BasicBlock(64, 64), BasicBlock(64, 64))
        self.layer2 = nn.Sequential(BasicBlock(64, 128), BasicBlock(128, 128))

    def load_pretrained(self, widened: Callable[[Tensor], Tensor] = lambda first: first) -> None:
        """Load every layer so far. `widened` gives the first filters any further channels."""
        weights = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        first = torch.einsum("ocxy,fc->ofxy", weights["conv1.weight"], FEATURE_COLOURS)
        weights["conv1.weight"] = widened(first)
        self.load_state_dict({name: weights[name] for name in self.state_dict()})

    def features(self, pixels: Tensor) -> Tensor:
        fine = self.bn1(self.conv1(pixels.permute(0, 3, 1, 2))).relu()
        return self.layer2(self.layer1(functional.max_pool2d(fine, 3, 2, 1)))


def pretrained_run(options: dict[str, Any]) -> TrainingRun:
    """Return the seeded run for a command's options, which may not ask to resume."""
    run = TrainingRun(**options)
    if run.resume:
        raise click.UsageError("This network always starts from the pretrained ResNet.")
    seed_everything(run.seed)
    return run
