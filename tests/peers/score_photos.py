"""Restores a directory of photos with `dcts restore`, and scores them at 256×256 against references."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from safetensors.torch import load_file
from torch import Tensor

VGG_STAGES = [(0, 2), (5, 7), (10, 12, 14), (17, 19, 21), (24, 26, 28)]


def read_image(path: Path) -> Tensor:
    image = Image.open(path).convert("RGB").resize((256, 256), Image.Resampling.LANCZOS)
    return torch.from_numpy(np.array(image)).permute(2, 0, 1) / 255


def compute_lpips(images: Tensor, weights: dict[str, Tensor]) -> Tensor:
    """From images[0] to each of the others, with average pooling as in the paper."""
    mean = torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
    std = torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1)
    features, distances = (images - mean) / std, torch.zeros(len(images) - 1)
    for stage, layers in enumerate(VGG_STAGES):
        features = F.avg_pool2d(features, 2) if stage else features
        for name in (f"features.{layer}" for layer in layers):
            kernel, bias = weights[f"{name}.weight"], weights[f"{name}.bias"]
            features = F.conv2d(features, kernel, bias, padding=1).relu()
        unit = F.normalize(features, dim=1)
        errors = (unit[1:] - unit[0]).square() * weights[f"{stage}.weight"]
        distances += errors.sum(1).mean((1, 2))
    return distances


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path)
    parser.add_argument("references", type=Path, help="matched to inputs by stem")
    parser.add_argument("--dcts", default="build/bin/dcts")
    parser.add_argument("--lpips", nargs=2, default=[], metavar=("VGG", "LINEAR"))
    flags, restore_flags = parser.parse_known_args()
    weights = {k: v for file in flags.lpips for k, v in load_file(file).items()}
    references = {path.stem: path for path in flags.references.iterdir()}
    inputs = sorted(path for path in flags.inputs.iterdir() if path.stem in references)

    with tempfile.TemporaryDirectory() as directory:
        command = [flags.dcts, "restore", *inputs, "-o", directory, "--format=png"]
        output = subprocess.check_output([*command, "--json", *restore_flags])
        reports = [json.loads(line) for line in output.splitlines()]
        psnr, lpips = [], []
        for report in reports:
            source = Path(report["input"])
            paths = [references[source.stem], source, Path(report["output"])]
            images = torch.stack([read_image(path) for path in paths])
            errors = (images[1:] - images[0]).square().mean((1, 2, 3))
            psnr.append(-10 * (errors + 1e-8).log10())
            if weights:
                lpips.append(compute_lpips(images, weights))

    detected_count = sum(bool(report["faces"]) for report in reports)
    seconds = statistics.median(report["seconds"] for report in reports)
    print(f"{detected_count} of {len(reports)} detected; {seconds:.3f} s of sampling")
    for name, scores in (("PSNR", psnr), ("LPIPS", lpips)):
        if scores:
            before, after = torch.stack(scores).T
            print(f"{name}: {before.mean():.3f} to {after.mean():.3f}", end=", ")
            print(f"from {after.min():.3f} to {after.max():.3f} per image")


if __name__ == "__main__":
    main()
