"""What the training of both readers shares: seeding, layers, the loop and the export."""

import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn

WARM_UP = 0.02
COOL_DOWN = 0.6
"""The shares of a run in which the learning rate climbs from zero, and falls back to it."""

REPORT_EVERY = 200


def seed_everything(seed: int) -> np.random.Generator:
    """One thread, because the order in which threads add numbers up changes the result."""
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
    checkpoint: Path,
) -> None:
    """Minimise the sum of `losses()`, which draws a batch and runs the model on it.

    Hidden convolutions are stepped by Muon, which needs far fewer steps than Adam alone.
    """
    model.to(memory_format=torch.channels_last).train()
    kernels = [
        layer[0].weight
        for layer in model.modules()
        if isinstance(layer, nn.Sequential) and isinstance(layer[-1], nn.ReLU)
    ]
    matrices = [_as_matrix(kernel.detach()) for kernel in kernels]
    others = [p for p in model.parameters() if not any(p is kernel for kernel in kernels)]
    optimisers = [
        torch.optim.Muon(matrices, rate, 0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, rate, weight_decay=0.01),
    ]
    totals: defaultdict[str, float] = defaultdict(float)
    for step in range(1, steps + 1):
        with torch.autocast("cpu", torch.bfloat16):
            parts = losses()
        model.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = _as_matrix(kernel.grad)
        pace = min(step / steps / WARM_UP, 1, (1 - step / steps) / COOL_DOWN + 0.01)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * pace
            optimiser.step()
        for name, part in parts.items():
            totals[name] += part.item() / REPORT_EVERY
        if step % REPORT_EVERY == 0:
            means = " ".join(f"{name} {mean:.4f}" for name, mean in totals.items())
            print(f"{step}/{steps} {time.process_time():.0f} s: {means}", flush=True)
            totals.clear()
            torch.save(model.state_dict(), checkpoint)
    torch.save(model.eval().state_dict(), checkpoint)


def _as_matrix(kernel: Tensor) -> Tensor:
    """One row per filter, sharing the memory of a channels-last kernel."""
    return kernel.permute(0, 2, 3, 1).flatten(1)


def export(
    model: nn.Module, example: Tensor, path: Path, outputs: Sequence[str], free_axes: Sequence[int]
) -> None:
    """Write the model as ONNX. `free_axes` are the input's axes that may take any size."""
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
