"""Writes the checkpoints that tests/checkpoints reads, with the peers' answers."""

import argparse
import collections
import math
import os
import zlib
from pathlib import Path

import numpy as np
import published
import torch
from diffusers import DDPMPipeline, DDPMScheduler, UNet2DModel
from torch import Tensor, nn


def time_of(sigma: float, scheduler: DDPMScheduler) -> float:
    """Where the integral of β reaches ln(1 + σ²), by quadrature."""
    config = scheduler.config
    power = {"linear": 1, "scaled_linear": 2}[config.beta_schedule]
    ends = config.beta_start ** (1 / power), config.beta_end ** (1 / power)
    beta = np.linspace(*ends, 100_001) ** power
    integral = np.cumsum(np.append(0, beta[1:] + beta[:-1])) / 200
    times = np.linspace(0, 999, len(beta))
    return float(np.interp(math.log1p(sigma**2), integral, times))


def answers(model: nn.Module, side: int, scheduler: DDPMScheduler) -> dict[str, Tensor]:
    sigma = torch.tensor([0.1, 1.0, 30.0])
    level = sigma.view(-1, 1, 1, 1)
    x = torch.randn(len(sigma), 3, side, side) * (level**2 + 0.25).sqrt()
    signal = (1 + level**2).rsqrt()
    time = torch.tensor([time_of(value, scheduler) for value in sigma.tolist()])
    output = published.predict(model, x * signal, time)
    if scheduler.config.prediction_type == "v_prediction":
        output = signal * (output + level * signal * x)
    return {"x": x, "sigma": sigma, "denoised": x - level * output}


def write_small_diffusers(folder: Path) -> None:
    small = {
        "block_out_channels": (8, 16),
        "norm_num_groups": 4,
        "down_block_types": ("DownBlock2D", "AttnDownBlock2D"),
    }
    old = UNet2DModel(
        up_block_types=("AttnUpBlock2D", "UpBlock2D"),
        **small | published.CELEBAHQ_STYLE,
    )
    published.save(published.randomized(old), folder / "old-style")
    spelling = {"to_q": "query", "to_k": "key", "to_v": "value"}
    spelling["to_out.0"] = "proj_attn"
    tensors = old.state_dict()
    for new, former in spelling.items():
        tensors = {name.replace(new, former): value for name, value in tensors.items()}
    torch.save(tensors, folder / "old-style/diffusion_pytorch_model.bin")
    np.savez(folder / "old-style.npz", **answers(old, 12, DDPMScheduler()))

    unet = UNet2DModel(
        up_block_types=("UpBlock2D", "AttnUpBlock2D"),
        layers_per_block=1,
        attention_head_dim=4,
        out_channels=6,
        **small,
    )
    scheduler = DDPMScheduler(
        beta_start=0.00085,
        beta_end=0.016,
        beta_schedule="scaled_linear",
        prediction_type="v_prediction",
    )
    pipeline = DDPMPipeline(published.randomized(unet), scheduler)
    pipeline.save_pretrained(folder / "pipeline")
    np.savez(folder / "pipeline.npz", **answers(unet, 12, scheduler))


def write_ffhq_by_formula(folder: Path) -> None:
    """Only a table is stored. Each tensor repeats it, from a place that its name gives."""
    model = published.build("ffhq")
    table = torch.randn(8191)
    for name, parameter in model.named_parameters():
        start = zlib.adler32(name.encode()) % len(table)
        values = table.repeat(parameter.numel() // len(table) + 2)[start:]
        values = values[: parameter.numel()].view_as(parameter)
        if parameter.dim() > 1:
            parameter.copy_(values / parameter[0].numel() ** 0.5)
        else:
            parameter.copy_(0.1 * values + name.endswith("weight"))
    arrays = answers(model, 32, DDPMScheduler())
    np.savez(folder / "ffhq-by-formula.npz", table=table, **arrays)


class Command:
    def __reduce__(self) -> tuple[object, tuple[str]]:
        return os.getenv, ("HOME",)


def write_containers(folder: Path) -> None:
    """The same tensors, saved in each way that PyTorch has."""
    grid = torch.arange(24.0).view(4, 6)
    tensors = nn.Linear(1, 1, bias=False).state_dict()
    tensors["weight"] = nn.Parameter(grid)
    tensors |= {"view": grid[1:, 2:].t(), "half": grid.half(), "long": grid.long()}
    tensors |= {"bfloat": grid.bfloat16(), "scalar": torch.tensor(7.0).double()}
    state = {
        "ema": tensors,
        "optimizer": {"state": {0: {"step": torch.tensor(1.0)}}, "betas": (0.9, None)},
        "args": argparse.Namespace(rate=1e-4, steps=2**40, folder=Path("runs")),
        "loss": np.float64(0.5),
    }
    torch.save(state, folder / "zip.pt")
    torch.save(state, folder / "protocol-4.pt", pickle_protocol=4)
    torch.save(state, folder / "legacy.pt", _use_new_zipfile_serialization=False)
    torch.save(grid.t()[None], folder / "tensor.pt")
    torch.save({"weight": grid, "extra": Command()}, folder / "with-code.pt")
    write_opaque_values(folder, grid)


def write_opaque_values(directory: Path, grid: torch.Tensor) -> None:
    """Saves tensors beside values of other classes, and a whole pickled model."""
    parameter, tensor = nn.Parameter(grid), grid.clone()
    vars(parameter)["no_decay"] = vars(tensor)["note"] = True
    state = {
        "parameter": parameter,
        "tensor": tensor,
        "negated": grid._neg_view(),
        "nested": collections.defaultdict(list, weight=grid),
        "complex": torch.zeros(2, dtype=torch.complex64),
        "others": [torch.float16, frozenset([1]), bytearray(2), 10**700, grid.add],
        "model": nn.Linear(1, 1),
    }
    torch.save(state, directory / "opaque.pt")
    torch.save(state, directory / "opaque-protocol-5.pt", pickle_protocol=5)
    torch.save(nn.Linear(1, 1), directory / "whole-model.pt")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--full-size", action="store_true", help="ffhq and celebahq instead: 830 MB"
    )
    flags = parser.parse_args()
    flags.folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    if not flags.full_size:
        write_small_diffusers(flags.folder)
        write_ffhq_by_formula(flags.folder)
        write_containers(flags.folder)
        return
    for family in published.FAMILIES:
        model = published.build(family)
        published.save(model, flags.folder / family)
        arrays = answers(model, 256, DDPMScheduler())
        np.savez(flags.folder / f"{family}.npz", **arrays)


if __name__ == "__main__":
    main()
