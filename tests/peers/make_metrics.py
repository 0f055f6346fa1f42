"""Writes narrow random networks for LPIPS and ArcFace, and what piq and ONNX Runtime make of them."""

import argparse
import json
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import onnx
import onnxruntime
import piq
import torch
from onnx import helper, numpy_helper
from safetensors.torch import save_file
from torch import Tensor, nn
from torchvision.models import vgg

POINTS = [(99, 114), (162, 125), (125, 158), (95, 180), (150, 190)]
ARCFACE_POINTS = [
    (38.2946, 51.6963),
    (73.5318, 51.5014),
    (56.0252, 71.7366),
    (41.5493, 92.3655),
    (70.7299, 92.2041),
]


def waves(height: int, width: int, flaw: float) -> Tensor:
    """As in metrics_test.cpp, mapped to [0, 1] and clipped."""
    axes = (torch.arange(n).double() for n in (3, height, width))
    c, y, x = torch.meshgrid(*axes, indexing="ij")
    clean = 1.1 * torch.sin(0.07 * x * (c + 1) + 2 * torch.cos(0.05 * y))
    image = clean + flaw * torch.sin(0.002 * x * y + c)
    return (image.float()[None] * 0.5 + 0.5).clamp(0, 1)


def plain_scores(height: int, width: int) -> dict[str, float]:
    image, truth = waves(height, width, 0.4), waves(height, width, 0)

    def detail(z: Tensor) -> Tensor:
        return (z[..., 1:-1, 1:-1] - nn.functional.avg_pool2d(z, 3, 1)).norm()

    return {
        "height": height,
        "width": width,
        "psnr": piq.psnr(image, truth).item(),
        "ssim": piq.ssim(image, truth).item(),
        "detail": (detail(image) / detail(truth)).item(),
    }


def lpips_with(network: nn.Module, taps: list[Tensor]) -> float:
    with (
        mock.patch("piq.perceptual.vgg16", return_value=network),
        mock.patch("torch.hub.load_state_dict_from_url", return_value=taps),
    ):
        metric = piq.LPIPS(replace_pooling=True)
    return float(metric(waves(256, 256, 0.4), waves(256, 256, 0)))


def write_lpips(folder: Path) -> float:
    layout = [n if n == "M" else int(n) // 64 + 3 for n in vgg.cfgs["D"]]
    network = nn.ModuleDict({"features": vgg.make_layers(layout)})
    for weight in network.parameters():
        nn.init.normal_(weight, std=0.2)
    taps = [torch.rand(1, n, 1, 1) for n in (4, 5, 7, 11, 11)]
    save_file(network.state_dict(), folder / "vgg.safetensors")
    linear = {f"{i}.weight": tap for i, tap in enumerate(taps)}
    save_file(linear, folder / "linear.safetensors")
    return lpips_with(network, taps)


class Graph:
    """Opset 8 as MXNet exports it: weights are inputs too, and slopes are reshaped."""

    def __init__(self, spatial: int) -> None:
        self.spatial = spatial
        self.random = np.random.default_rng(0)
        self.nodes: list[Any] = []
        self.weights: list[Any] = []

    def constant(self, values: Any, kind: type = np.float32) -> str:
        name = f"w{len(self.weights)}"
        self.weights.append(numpy_helper.from_array(np.array(values, kind), name))
        return name

    def drawn(self, mean: float, spread: float, *shape: int) -> str:
        return self.constant(self.random.normal(mean, spread, shape))

    def node(self, op: str, *inputs: str, **attributes: Any) -> str:
        name = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, inputs, [name], name, **attributes))
        return name

    def conv(self, x: str, wide: int, wider: int, side: int, stride: int) -> str:
        weight = self.drawn(0, 0.8 / side / wide**0.5, wider, wide, side, side)
        shape = {"kernel_shape": [side] * 2, "strides": [stride] * 2}
        return self.node("Conv", x, weight, pads=[side // 2] * 4, **shape)

    def norm(self, x: str, width: int) -> str:
        moments = [self.drawn(mean, 0.05, width) for mean in (1, 0, 0, 1)]
        settings = {"epsilon": 2e-5, "spatial": self.spatial}
        return self.node("BatchNormalization", x, *moments, **settings)

    def prelu(self, x: str, width: int) -> str:
        shape = self.constant([1, -1, 1, 1], np.int64)
        slopes = self.node("Reshape", self.drawn(0.25, 0.1, width), shape)
        return self.node("PRelu", x, slopes)

    def unit(self, x: str, wide: int, wider: int, stride: int) -> str:
        y = self.norm(self.conv(self.norm(x, wide), wide, wider, 3, 1), wider)
        y = self.norm(self.conv(self.prelu(y, wider), wider, wider, 3, stride), wider)
        if stride > 1:
            x = self.norm(self.conv(x, wide, wider, 1, stride), wider)
        return self.node("Add", y, x)


def arcface(stages: list[tuple[int, int]], length: int, spatial: int) -> Any:
    """Each stage is a width and a count of units."""
    g = Graph(spatial)
    x = g.node("Sub", g.node("Identity", "data"), g.constant([127.5]))
    x = g.node("Mul", x, g.constant([0.0078125]))
    wide = stages[0][0]
    x = g.prelu(g.norm(g.conv(x, 3, wide, 3, 1), wide), wide)
    for wider, units in stages:
        for i in range(units):
            x, wide = g.unit(x, wide, wider, 1 if i else 2), wider
    x = g.node("Flatten", g.node("Dropout", g.norm(x, wide), ratio=0.4))
    matrix, bias = g.drawn(0, 0.05, length, wide * 49), g.drawn(0, 0.05, length)
    x = g.norm(g.node("Gemm", x, matrix, bias, alpha=1.0, beta=1.0, transB=1), length)
    info, real = helper.make_tensor_value_info, onnx.TensorProto.FLOAT
    inputs = [info("data", real, [1, 3, 112, 112])]
    inputs += [info(w.name, w.data_type, w.dims) for w in g.weights]
    outputs = [info(x, real, [1, length])]
    graph = helper.make_graph(g.nodes, "arcface", inputs, outputs, g.weights)
    opsets = [helper.make_opsetid("", 8)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=3)


def cropped(image: Tensor) -> Any:
    rows = [row for x, y in POINTS for row in ([x, -y, 1, 0], [y, x, 0, 1])]
    a, b, dx, dy = np.linalg.lstsq(np.array(rows), np.ravel(ARCFACE_POINTS))[0]
    pixels = np.stack(np.meshgrid(range(112), range(112)), -1) - [dx, dy]
    sources = torch.tensor(pixels @ np.linalg.inv([[a, -b], [b, a]]).T).float()
    grid = sources[None] / 127.5 - 1
    return nn.functional.grid_sample(image * 255, grid, align_corners=True).numpy()


def write_arcface(folder: Path, stages: list[tuple[int, int]], length: int) -> float:
    # The published file says spatial = 0 and means 1. ONNX Runtime takes it at its word.
    onnx.save(arcface(stages, length, 0), folder / "arcface.onnx")
    mended = arcface(stages, length, 1).SerializeToString()
    session = onnxruntime.InferenceSession(mended)
    faces = (cropped(waves(256, 256, flaw)) for flaw in (0.4, 0))
    a, b = (session.run(None, {"data": face})[0][0] for face in faces)
    return float(a @ b / np.linalg.norm(a) / np.linalg.norm(b))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    torch.manual_seed(0)
    answers = {
        "plain": [plain_scores(*size) for size in ((256, 256), (11, 40), (401, 515))],
        "lpips": write_lpips(folder),
        "points": POINTS,
        "arcface": write_arcface(folder, [(3, 1), (4, 2), (5, 2), (6, 1)], 16),
    }
    (folder / "answers.json").write_text(json.dumps(answers) + "\n")


if __name__ == "__main__":
    main()
