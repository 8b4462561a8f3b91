"""What the training of both readers shares: seeding, layers, the loop and the export."""

import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np
import onnx
import torch
from torch import Tensor, nn

WARM_UP = 0.02  # share of a run in which the learning rate climbs from zero
COOL_DOWN = 0.6  # share of a run in which it falls back to zero

TRAINED_NORM = 2.0  # typical norm of a trained filter, which sets how far each step turns it

REPORT_EVERY = 200  # steps
SAVE_EVERY = 1000  # steps
FAST_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@dataclass(frozen=True)
class TrainingRun:
    seed: int
    rate: float
    resume: bool
    out: Path | None


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that fill a `TrainingRun`."""
    folder = click.Path(exists=True, file_okay=False, path_type=Path)
    for option in (
        click.option("--seed", default=1, show_default=True),
        click.option("--rate", default=3e-3, show_default=True, help="The peak learning rate."),
        click.option("--resume", is_flag=True, help="Go on from the networks in the package."),
        click.option("--out", type=folder, help="Put the networks here, and not in the package."),
    ):
        command = option(command)
    return command


def seed_everything(seed: int) -> np.random.Generator:
    """Seed every generator and use one thread, since threaded sums are not reproducible."""
    cv2.setNumThreads(1)
    cv2.setRNGSeed(seed)
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    return np.random.default_rng(seed)


def conv(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def fit(
    model: nn.Module,
    losses: Callable[[], Mapping[str, Tensor]],
    steps: int,
    rate: float,
    save: Callable[[], None],
) -> None:
    """Minimise the sum of `losses()`, which draws a batch and runs the model on it.

    Hidden convolutions are stepped by Muon, which needs far fewer steps than Adam alone.
    """
    model.to(memory_format=torch.channels_last).train()
    kernels = [block[0].weight for block in _blocks(model)]
    others = [p for p in model.parameters() if not any(p is kernel for kernel in kernels)]
    muon, adam = Muon(kernels), torch.optim.AdamW(others, rate, weight_decay=0.01, fused=True)
    totals: defaultdict[str, float] = defaultdict(float)
    for step in range(1, steps + 1):
        with torch.autocast("cpu", torch.bfloat16, enabled=FAST_BFLOAT16):
            parts = losses()
        model.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        pace = min(step / steps / WARM_UP, 1, (1 - step / steps) / COOL_DOWN + 0.01)
        adam.param_groups[0]["lr"] = rate * pace
        adam.step()
        muon.step(rate * pace)
        for name, part in parts.items():
            totals[name] += part.item() / REPORT_EVERY
        if step % REPORT_EVERY == 0:
            means = " ".join(f"{name} {mean:.4f}" for name, mean in totals.items())
            print(f"{step}/{steps} {time.process_time():.0f} s: {means}", flush=True)
            totals.clear()
        if step % SAVE_EVERY == 0 or step == steps:
            save()
            model.train()


class Muon:
    """The Muon optimiser: momentum, with each step made orthogonal.

    PyTorch's own always works in bfloat16, which most processors do twenty times slower.
    """

    MOMENTUM = 0.95
    DECAY = 0.05
    NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)

    def __init__(self, kernels: Sequence[Tensor]) -> None:
        self._momenta = [(kernel, torch.zeros_like(_as_matrix(kernel))) for kernel in kernels]

    def step(self, rate: float) -> None:
        for kernel, momentum in self._momenta:
            gradient = _as_matrix(kernel.grad)
            ahead = gradient.lerp(momentum.lerp_(gradient, 1 - self.MOMENTUM), self.MOMENTUM)
            stride = rate * 0.2 * max(ahead.shape) ** 0.5
            weights = _as_matrix(kernel).mul_(1 - rate * self.DECAY)
            weights.sub_(self._orthogonal(ahead), alpha=stride)

    def _orthogonal(self, matrix: Tensor) -> Tensor:
        if len(matrix) > matrix.shape[1]:
            return self._orthogonal(matrix.T).T
        # Iterating on the small square product, and applying the result once, saves most work.
        matrix = matrix / (matrix.norm() + 1e-7)
        gram, (a, b, c) = matrix @ matrix.T, self.NEWTON_SCHULZ
        whole = unit = torch.eye(len(matrix))
        for _ in range(5):
            factor = a * unit + b * gram + c * gram @ gram
            gram, whole = factor @ gram @ factor, factor @ whole
        return whole @ matrix


def _as_matrix(kernel: Tensor) -> Tensor:
    """One row per filter, sharing the memory of a channels-last kernel."""
    return kernel.detach().permute(0, 2, 3, 1).flatten(1)


def resume(model: nn.Module, path: Path, run: Callable[[], object]) -> None:
    """Load the model's weights from its exported file. `run` puts one batch through it.

    The file has each batch normalisation folded into its convolution, so they are separated again
    with that batch's statistics. Weights that were quantised are scaled back.
    """
    graph = onnx.load(path).graph
    stored = {one.name: torch.tensor(onnx.numpy_helper.to_array(one)) for one in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in stored:
            whole, steps = (stored[name] for name in node.input[:2])
            stored[node.output[0]] = whole * steps.reshape(-1, *[1] * (whole.dim() - 1))
    model.load_state_dict(stored, strict=False)
    folded = (node for node in graph.node if node.op_type == "Conv" and "::" in node.input[1])

    def unfold(block: nn.Sequential, inputs: tuple[Tensor]) -> None:
        kernel, bias = (stored[name] for name in next(folded).input[1:])
        scale = kernel.flatten(1).norm(dim=1) / TRAINED_NORM + 1e-9
        block[0].weight.copy_(kernel / scale[:, None, None, None])
        variance, mean = torch.var_mean(block[0](*inputs), (0, 2, 3))
        norm = block[1]
        norm.running_mean, norm.running_var = mean, variance
        norm.weight.copy_((variance + norm.eps).sqrt() * scale)
        norm.bias.copy_(bias + mean * scale)

    hooks = [block.register_forward_pre_hook(unfold) for block in _blocks(model.eval())]
    with torch.no_grad():
        run()
    for hook in hooks:
        hook.remove()


def _blocks(model: nn.Module) -> list[nn.Sequential]:
    """Each convolution that is followed by normalisation and a rectifier."""
    return [
        layer
        for layer in model.modules()
        if isinstance(layer, nn.Sequential) and isinstance(layer[-1], nn.ReLU)
    ]


@dataclass(frozen=True)
class NetworkSpec:
    """One network to train, and the ONNX file that it ships as."""

    model: Callable[[], nn.Module]
    shipped: Path
    example: Tensor
    outputs: Sequence[str]
    free_axes: Sequence[int]  # the input's axes that may take any size

    def train(
        self,
        losses: Callable[[nn.Module, np.random.Generator], Mapping[str, Tensor]],
        steps: int,
        run: TrainingRun,
    ) -> None:
        rng = seed_everything(run.seed)
        model = self.model()
        if run.resume:
            resume(model, self.shipped, lambda: losses(model, rng))
        path = (run.out or self.shipped.parent) / self.shipped.name
        save = partial(export, model, self.example, path, self.outputs, self.free_axes)
        fit(model, lambda: losses(model, rng), steps, run.rate, save)


def export(
    model: nn.Module, example: Tensor, path: Path, outputs: Sequence[str], free_axes: Sequence[int]
) -> None:
    """Write the model as ONNX."""
    with warnings.catch_warnings():
        # The older exporter needs no further packages, and records no paths in the file.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            model.eval(),
            (example,),
            str(path),
            input_names=["pixels"],
            output_names=list(outputs),
            dynamic_axes={"pixels": {axis: f"axis{axis}" for axis in free_axes}},
            opset_version=17,
            dynamo=False,
        )
