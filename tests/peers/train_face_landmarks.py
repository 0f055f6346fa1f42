"""Fine-tunes MediaPipe's face mesh on degraded faces and non-faces, and writes landmarks.onnx.

The teacher is the original mesh on the clean image. Points and crops are complex numbers x + iy.

python train_face_landmarks.py CONVERTED_DIRECTORY FFHQ_256_DIRECTORY SCENE_DIRECTORY landmarks.onnx
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import onnx
import torch
from numpy.typing import ArrayLike
from onnx import helper, numpy_helper
from torch import Tensor
from torch.nn import functional

INPUT_SIZE = 192
CROP_OFFSET = 0.18j  # as kCropOffset in core/photo/landmarks.cpp
LAST_FROZEN_NODE = "PRelu43"
# The mesh vertices that are averaged for the eyes, the nose tip and the mouth corners.
KEYPOINT_VERTICES = [
    [33, 160, 158, 133, 153, 144],
    [362, 385, 387, 263, 373, 380],
    [4],
    [61],
    [291],
]
rng = np.random.default_rng(0)


class Frame(NamedTuple):
    center: complex
    axis: complex  # from the center to the middle of the right edge


class Example(NamedTuple):
    crop: np.ndarray
    mesh: np.ndarray | None  # in pixels of `crop`; None for a non-face


class Network:
    """Runs a graph from convert_face_models.py in PyTorch."""

    def __init__(self, path: Path) -> None:
        self.model = onnx.load(path)
        self.weights = {
            t.name: torch.tensor(numpy_helper.to_array(t))
            for t in self.model.graph.initializer
        }
        self.nodes = [
            (
                n.op_type,
                list(n.input),
                n.output[0],
                {a.name: helper.get_attribute_value(a) for a in n.attribute},
            )
            for n in self.model.graph.node
        ]

    def run_graph(self, source: str, value: Tensor, *outputs: str) -> list[Tensor]:
        values = self.weights | {
            source: value.contiguous(memory_format=torch.channels_last)
        }
        for kind, inputs, output, attributes in self.nodes:
            if all(name in values for name in outputs):
                break
            if not all(name in values for name in inputs):
                continue
            x, *rest = (values[name] for name in inputs)
            match kind:
                case "Conv":
                    top, left, bottom, right = attributes["pads"]
                    if top != bottom:
                        x, top = functional.pad(x, (left, right, top, bottom)), 0
                    x = functional.conv2d(
                        x,
                        rest[0],
                        rest[1],
                        attributes["strides"],
                        top,
                        1,
                        attributes["group"],
                    )
                case "Add":
                    x = x + rest[0]
                case "Relu":
                    x = x.relu()
                case "PRelu":
                    x = functional.prelu(x, rest[0].ravel())
                case "MaxPool":
                    x = functional.max_pool2d(x, 2)
                case "Pad":
                    x = functional.pad(x, (0, 0, 0, 0, 0, attributes["pads"][5]))
                case "Resize":
                    x = functional.interpolate(x, scale_factor=2, mode="bilinear")
            values[output] = x
        return [values[name] for name in outputs]


def make_batch(images: list[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.stack(images)).permute(0, 3, 1, 2) / 255


def compute_keypoints(mesh: np.ndarray) -> np.ndarray:
    return np.array([mesh[vertices].mean(0) for vertices in KEYPOINT_VERTICES])


def compute_frame(left_eye: complex, right_eye: complex, mouth: complex) -> Frame:
    e, u = right_eye - left_eye, mouth - (left_eye + right_eye) / 2
    axis = np.exp(1j * np.angle(e - 1j * u)) * max(2 * abs(e), 1.8 * abs(u), 2)
    return Frame((left_eye + right_eye) / 2 + 0.1 * u, axis)


def compute_mesh_frame(mesh: np.ndarray) -> Frame:
    points = compute_keypoints(mesh)
    return compute_frame(points[0], points[1], points[3:].mean())


def get_crop_transform(frame: Frame) -> tuple[complex, complex]:
    """Returns (a, b) such that position p of the crop is a·p + b in the image."""
    return 2 * frame.axis / INPUT_SIZE, frame.center + frame.axis * (
        CROP_OFFSET - 1 - 1j
    )


def crop_frame(image: np.ndarray, frame: Frame) -> np.ndarray:
    a, b = get_crop_transform(frame)
    b += (a - 1) * (0.5 + 0.5j)
    matrix = np.array([[a.real, -a.imag, b.real], [a.imag, a.real, b.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(
        image, matrix, (INPUT_SIZE,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE
    )


def fit_mesh(
    teacher: Network, image: np.ndarray, frame: Frame, pass_count: int
) -> tuple[float, np.ndarray]:
    for _ in range(pass_count):
        points, logit = teacher.run_graph(
            "image", make_batch([crop_frame(image, frame)]), "points", "logits"
        )
        a, b = get_crop_transform(frame)
        mesh = a * (points.reshape(-1, 3).numpy() @ [1, 1j, 0]) + b
        frame = compute_mesh_frame(mesh)
    return logit.item(), mesh


def detect_candidates(
    detector: Network, image: np.ndarray
) -> list[tuple[float, Frame]]:
    candidates = []
    for scale in (1, 0.4):
        level = cv2.resize(
            image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
        )
        batch = functional.pad(
            2 * make_batch([level]) - 1, (0, -level.shape[1] % 32, 0, -len(level) % 32)
        )
        points, logits = (
            output[0]
            .unflatten(0, (2, 2, -1))
            .permute(3, 0, 4, 1, 2)
            .flatten(2, 3)
            .flatten(0, 1)
            for output in detector.run_graph("image", batch, "points", "logits")
        )
        logits = logits[None, ..., 0]
        for _, y, x in (
            ((logits == functional.max_pool2d(logits, 5, 1, 2)) & (logits > -2.5))
            .nonzero()
            .tolist()
        ):
            p = (
                points[y, x].reshape(-1, 2).numpy() @ [1, 1j]
                + 4 * complex(x, y)
                + 2
                + 2j
            ) / scale
            candidates.append((logits[0, y, x].item(), compute_frame(p[2], p[3], p[5])))
    return candidates


def degrade_image(image: np.ndarray, face_size: float) -> np.ndarray:
    """Applies random tone, blur, downsampling, noise and JPEG. `face_size` is the frame's size in pixels."""
    size, result = image.shape[1::-1], image.astype(np.float32)
    if rng.random() < 0.25:
        result = cv2.transform(result, np.full((3, 3), 1 / 3))
    if rng.random() < 0.6:
        gain = rng.uniform(0.35, 1.1)
        result = result * np.float32(gain * rng.normal(1, 0.06, 3)) + np.float32(
            255 * (1 - gain) * rng.random()
        )
    if rng.random() < 0.75:
        scale = min(22 * 2 ** rng.uniform(0, 3) / face_size, 1)
        sigmas = rng.random() ** 1.5 * face_size / 45 * rng.uniform(0.5, 1.1, 2) + 0.1
        result = cv2.GaussianBlur(result, (0, 0), sigmas[0], sigmaY=sigmas[1])
        result = cv2.resize(
            result, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
        )
        for _ in range(rng.integers(1, 3)):
            noise = rng.standard_normal(
                (*result.shape[:2], rng.choice([1, 3])), np.float32
            )
            noisy = (
                (result + rng.random() ** 2 * (8 + 24 * scale) * noise)
                .clip(0, 255)
                .astype(np.uint8)
            )
            flags = [cv2.IMWRITE_JPEG_QUALITY, int(rng.uniform(40 - 28 * scale, 100))]
            result = cv2.imdecode(
                cv2.imencode(".jpg", noisy, flags)[1], cv2.IMREAD_COLOR
            )
            result = cv2.resize(
                result,
                size,
                interpolation=rng.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC]),
            )
    return result.clip(0, 255).astype(np.uint8)


def make_example(image: np.ndarray, frame: Frame, mesh: np.ndarray | None) -> Example:
    """Returns a degraded crop near `frame`, with random truncation."""
    half_size, jitter = abs(frame.axis), rng.choice([0.4, 1])
    extents = rng.uniform(0.25, 0.8, 4) + [0.1, 0, 0.1, 0.4]
    extents[rng.random(4) > rng.choice([0, 0.3, 1], p=[0.8, 0.12, 0.08])] = 1.6
    corners = [frame.center.real, frame.center.imag] * 2 + half_size * extents * [
        -1,
        -1,
        1,
        1,
    ]
    left, top = np.clip(corners[:2].astype(int), 0, np.array(image.shape[1::-1]) - 12)
    right, bottom = np.maximum(corners[2:].astype(int), [left + 12, top + 12])
    image, origin = (
        degrade_image(image[top:bottom, left:right], min(2 * half_size, 256)),
        complex(left, top),
    )
    center = (
        frame.center - origin + frame.axis * jitter * complex(*rng.normal(0, 0.11, 2))
    )
    frame = Frame(
        center, frame.axis * np.exp(jitter * complex(*rng.normal(0, [0.15, 0.25])))
    )
    a, b = get_crop_transform(frame)
    return Example(
        crop_frame(image, frame), None if mesh is None else (mesh - origin - b) / a
    )


def draw_toy_face(scenes: list[np.ndarray]) -> np.ndarray:
    """Returns a face made of flat or textured ellipses, in FFHQ's frame."""

    def make_fill(color: np.ndarray) -> np.ndarray:
        texture = scenes[rng.integers(len(scenes))][:256, :256].astype(np.float32)
        return (
            (color + texture_gain * (texture - texture.mean((0, 1))))
            .clip(0, 255)
            .astype(np.uint8)
        )

    def draw_ellipses(
        offset: float, y: float, radii: ArrayLike, color: np.ndarray
    ) -> None:
        mask = np.zeros((256, 256), np.uint8)
        width, height = np.asarray(radii)
        for x in (128 - offset, 128 + offset):
            cv2.ellipse(
                mask, (int(x), int(y)), (int(width), int(height)), 0, 0, 360, 1, -1
            )
        cv2.copyTo(make_fill(color), mask, image)

    texture_gain, uniform = rng.choice([0, 0.3, 1]), rng.uniform
    image, skin = make_fill(uniform(0, 255, 3)), np.sort(uniform(20, 255, 3))[::-1]
    skin = rng.permutation(skin) if rng.random() < 0.25 else skin
    if rng.random() < 0.6:
        draw_ellipses(
            uniform(45, 90),
            uniform(35, 130),
            uniform(15, 35, 2),
            skin * uniform(0.4, 1.1),
        )
    draw_ellipses(0, uniform(125, 150), (uniform(60, 100), uniform(75, 105)), skin)
    if rng.random() < 0.6:
        draw_ellipses(
            0,
            uniform(165, 185),
            uniform(22, 48, 2),
            skin * uniform(0.6, 1.5) + uniform(0, 50),
        )
    eye_size = uniform(4, 12)
    if rng.random() < 0.4:
        draw_ellipses(32, 121, eye_size + uniform(2, 9, 2), uniform(150, 255, 1))
    draw_ellipses(32, 121, (eye_size, eye_size * uniform(0.6, 1.3)), uniform(0, 50, 3))
    if rng.random() < 0.8:
        draw_ellipses(
            0,
            uniform(145, 168),
            (uniform(4, 18), uniform(4, 12)),
            skin * uniform(0, 0.7),
        )
    axes, color = (
        (int(uniform(10, 40)), int(rng.random() ** 2 * 22)),
        uniform(0, [140, 50, 50]).tolist(),
    )
    cv2.ellipse(
        image,
        (128, int(uniform(178, 195))),
        axes,
        0,
        0,
        180,
        color,
        int(rng.choice([-1, 2, 3, 5])),
    )
    return cv2.GaussianBlur(image, (0, 0), uniform(0.4, 1.5))


def generate_examples(
    detector: Network,
    teacher: Network,
    portraits: list[np.ndarray],
    scenes: list[np.ndarray],
) -> Iterator[Example]:
    aligned = Frame(128 + 128j, 128)
    faces = [(image, fit_mesh(teacher, image, aligned, 1)[1]) for image in portraits]
    scene_faces, non_faces = [], []
    for image in scenes:
        candidates = detect_candidates(detector, image)
        humans = []
        for logit, frame in candidates:
            presence, mesh = (
                fit_mesh(teacher, image, frame, 2) if logit > -1 else (-9, np.zeros(0))
            )
            if logit > 1 and presence > 3:
                scene_faces.append((image, mesh))
            if logit > 1 or (logit > 0 and presence > 0):
                humans.append(frame)
            elif presence > -4:  # where inference converges
                non_faces.append((image, compute_mesh_frame(mesh), humans))
            non_faces.append((image, frame, humans))
        if not humans:
            rotated = np.ascontiguousarray(np.rot90(image, rng.integers(1, 4)))
            non_faces += [
                (rotated, frame, [])
                for _, frame in detect_candidates(detector, rotated)
            ]
    negatives = [
        (image, frame)
        for image, frame, humans in non_faces
        if abs(frame.axis) > 9
        and all(abs(frame.center - h.center) > abs(h.axis) for h in humans)
    ]
    print(
        f"{len(faces)} portraits, {len(scene_faces)} scene faces, {len(negatives)} non-faces",
        flush=True,
    )
    while True:
        selector = rng.random()
        image, mesh = faces[rng.integers(len(faces))]
        if selector < 0.05:
            image, mesh = scene_faces[rng.integers(len(scene_faces))]
        if selector < 0.58:
            yield make_example(image, compute_mesh_frame(mesh), mesh)
        elif selector < 0.64:  # a face at the wrong angle
            yield make_example(
                image, Frame(128 + 140j, 128 * np.exp(1j * rng.uniform(1.5, 4.8))), None
            )
        elif selector < 0.67:  # a part of a face
            yield make_example(
                image,
                Frame(complex(*rng.uniform(50, 206, 2)), rng.uniform(15, 45)),
                None,
            )
        elif selector < 0.73:
            yield make_example(draw_toy_face(scenes), aligned, None)
        else:
            image, frame = negatives[rng.integers(len(negatives))]
            yield make_example(image, frame, None)


def compute_features(
    network: Network, examples: Iterator[Example], count: int
) -> tuple[Tensor, Tensor]:
    """Returns the frozen layers' outputs, and the target meshes, which are NaN for non-faces."""
    features, meshes = (
        torch.empty(count, 128, 12, 12, dtype=torch.half),
        torch.full((count, 468, 2), np.nan),
    )
    for indices in torch.arange(count).split(8):
        batch = [next(examples) for _ in indices]
        (output,) = network.run_graph(
            "image", make_batch([e.crop for e in batch]), LAST_FROZEN_NODE
        )
        features[indices] = output.half()
        for index, example in zip(indices, batch, strict=True):
            if example.mesh is not None:
                meshes[index] = torch.view_as_real(torch.tensor(example.mesh))
    return features, meshes


def train_network(
    network: Network, features: Tensor, meshes: Tensor, step_count: int
) -> None:
    first = [node[2] for node in network.nodes].index(LAST_FROZEN_NODE) + 1
    weights = [
        network.weights[n]
        for node in network.nodes[first:]
        for n in node[1]
        if n in network.weights
    ]
    # The layers' scales differ widely, so each learning rate is proportional to its tensor's RMS.
    rates = [4e-3 * weight.square().mean().sqrt().item() for weight in weights]
    optimizer = torch.optim.Adam(
        [{"params": [weight.requires_grad_()]} for weight in weights]
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, rates, step_count, pct_start=0.1
    )
    keypoint_matrix = torch.tensor(compute_keypoints(np.eye(468, dtype=np.float32)))
    for step in range(step_count):
        indices = torch.tensor(rng.integers(len(features), size=64))
        points, logits = network.run_graph(
            LAST_FROZEN_NODE, features[indices].float(), "points", "logits"
        )
        is_face = meshes[indices, 0, 0].isfinite()
        error = points.reshape(-1, 468, 3)[is_face, :, :2] - meshes[indices][is_face]
        point_loss = (error.abs().mean() + (keypoint_matrix @ error).abs().mean()) / 2
        presence_loss = functional.binary_cross_entropy_with_logits(
            logits.ravel(), is_face.float()
        )
        optimizer.zero_grad()
        (0.2 * point_loss + presence_loss).backward()
        optimizer.step()
        schedule.step()
        if step % 200 == 0:
            print(
                f"step {step}: points {point_loss.item():.2f} px, presence {presence_loss.item():.3f}",
                flush=True,
            )


def export_network(network: Network, path: Path) -> None:
    """Folds the keypoint averages into the last layer, which then outputs five (x, y) pairs."""
    graph, weights = (
        network.model.graph,
        {name: w.detach().numpy() for name, w in network.weights.items()},
    )
    for name in graph.node[-1].input[1:]:
        shape = weights[name].shape[1:]
        weights[name] = compute_keypoints(
            weights[name].reshape(468, 3, -1)[:, :2]
        ).reshape(10, *shape)
    for tensor in graph.initializer:
        tensor.CopyFrom(numpy_helper.from_array(weights[tensor.name], tensor.name))
    graph.output[0].type.tensor_type.shape.dim[1].dim_value = 10
    onnx.save(network.model, path)


def read_images(directory: Path) -> list[np.ndarray]:
    return [
        cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2RGB)
        for path in sorted(directory.iterdir())
    ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name in (
        "converted_directory",
        "face_directory",
        "scene_directory",
        "output_file",
    ):
        parser.add_argument(name, type=Path)
    parser.add_argument("--skip", type=int, default=300, help="portraits to hold out")
    parser.add_argument("--examples", type=int, default=48000)
    parser.add_argument("--steps", type=int, default=3000)
    arguments = parser.parse_args()
    detector, network = (
        Network(arguments.converted_directory / f"{name}.onnx")
        for name in ("detector", "mesh")
    )
    portraits, scenes = (
        read_images(arguments.face_directory),
        read_images(arguments.scene_directory),
    )
    examples = generate_examples(detector, network, portraits[arguments.skip :], scenes)
    train_network(
        network,
        *compute_features(network, examples, arguments.examples),
        arguments.steps,
    )
    export_network(network, arguments.output_file)


if __name__ == "__main__":
    main()
