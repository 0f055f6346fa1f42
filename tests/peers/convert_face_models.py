"""Converts MediaPipe's face detector and face mesh from TFLite to ONNX that OpenCV 4.6 can run.

pip install numpy onnx tflite
pip download --no-deps mediapipe==0.10.21
python convert_face_models.py mediapipe-0.10.21-*.whl resources/detection
"""

import argparse
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import tflite
from onnx import helper, numpy_helper

MODEL_PATHS = {
    "detector.onnx": "mediapipe/modules/face_detection/face_detection_full_range_sparse.tflite",
    "mesh.onnx": "mediapipe/modules/face_landmark/face_landmark.tflite",
}
DTYPES = {
    tflite.TensorType.FLOAT16: np.float16,
    tflite.TensorType.FLOAT32: np.float32,
    tflite.TensorType.INT32: np.int32,
}
INDEX_VECTOR_TYPES = {
    tflite.SparseIndexVector.Int32Vector: tflite.Int32Vector,
    tflite.SparseIndexVector.Uint16Vector: tflite.Uint16Vector,
    tflite.SparseIndexVector.Uint8Vector: tflite.Uint8Vector,
}


def read_table(table_type: Any, table: Any) -> Any:
    result = table_type()
    result.Init(table.Bytes, table.Pos)
    return result


def read_constant(model: Any, tensor: Any) -> np.ndarray:
    """Returns the dense value of `tensor`. A sparse tensor must be in CSR format along its last axis."""
    values = model.Buffers(tensor.Buffer()).DataAsNumpy().view(DTYPES[tensor.Type()])
    shape, sparsity = tensor.ShapeAsNumpy(), tensor.Sparsity()
    if sparsity is None:
        return values.reshape(shape)
    assert sparsity.DimMetadataLength() == len(shape), (
        "Block sparsity is not supported."
    )
    axis = sparsity.DimMetadata(len(shape) - 1)
    offsets = read_table(
        INDEX_VECTOR_TYPES[axis.ArraySegmentsType()], axis.ArraySegments()
    ).ValuesAsNumpy()
    columns = read_table(
        INDEX_VECTOR_TYPES[axis.ArrayIndicesType()], axis.ArrayIndices()
    ).ValuesAsNumpy()
    dense = np.zeros((len(offsets) - 1, shape[-1]), values.dtype)
    dense[np.repeat(np.arange(len(dense)), np.diff(offsets)), columns] = values
    return dense.reshape(shape)


class GraphConverter:
    """Translates an NHWC TFLite graph to NCHW. The detector's final DEPTH_TO_SPACE is left to the caller."""

    def __init__(self, flatbuffer: bytes) -> None:
        self.model = tflite.Model.GetRootAsModel(flatbuffer, 0)
        self.graph = self.model.Subgraphs(0)
        self.nodes: list[Any] = []
        self.initializers: list[Any] = []
        self.names = {self.graph.Inputs(0): "image"}
        self.constant_sources: dict[int, int] = {}
        self.pending_pads: dict[int, list[int]] = {}
        self.shapes: dict[str, list[int]] = {
            "image": self.get_shape(self.graph.Inputs(0))
        }

    def get_shape(self, index: int) -> list[int]:
        return self.graph.Tensors(index).ShapeAsNumpy()[[0, 3, 1, 2]].tolist()

    def get_constant(self, index: int) -> np.ndarray:
        return read_constant(
            self.model, self.graph.Tensors(self.constant_sources.get(index, index))
        )

    def add_node(
        self, kind: str, inputs: list[str], *constants: np.ndarray, **attributes: Any
    ) -> str:
        name = f"{kind}{len(self.nodes)}"
        tensors = [
            numpy_helper.from_array(c.astype(np.float32), f"{name}.{i}")
            for i, c in enumerate(constants)
        ]
        self.initializers += tensors
        self.nodes.append(
            helper.make_node(
                kind, inputs + [t.name for t in tensors], [name], **attributes
            )
        )
        return name

    def add_activation(self, name: str, options: Any) -> str:
        if options.FusedActivationFunction() == tflite.ActivationFunctionType.NONE:
            return name
        assert options.FusedActivationFunction() == tflite.ActivationFunctionType.RELU
        return self.add_node("Relu", [name])

    def add_convolution(
        self, inputs: list[int], options: Any, is_depthwise: bool
    ) -> str:
        weight = self.get_constant(inputs[1]).transpose(
            (3, 0, 1, 2) if is_depthwise else (0, 3, 1, 2)
        )
        stride, kernel_size = options.StrideH(), weight.shape[2]
        pads = self.pending_pads.get(inputs[0], [0] * 4)
        if options.Padding() == tflite.Padding.SAME:
            total = max(
                kernel_size - (self.get_shape(inputs[0])[2] % stride or stride), 0
            )
            pads = [total // 2] * 2 + [total - total // 2] * 2
        name = self.add_node(
            "Conv",
            [self.names[inputs[0]]],
            weight,
            self.get_constant(inputs[2]),
            group=len(weight) if is_depthwise else 1,
            kernel_shape=[kernel_size] * 2,
            strides=[stride] * 2,
            pads=pads,
        )
        return self.add_activation(name, options)

    def convert_operator(
        self, kind: str, inputs: list[int], output: int, options: Any
    ) -> str:
        source = self.names[inputs[0]]
        match kind:
            case "CONV_2D":
                return self.add_convolution(
                    inputs, read_table(tflite.Conv2DOptions, options), False
                )
            case "DEPTHWISE_CONV_2D":
                return self.add_convolution(
                    inputs, read_table(tflite.DepthwiseConv2DOptions, options), True
                )
            case "ADD":
                name = self.add_node("Add", [self.names[index] for index in inputs])
                return self.add_activation(name, read_table(tflite.AddOptions, options))
            case "PRELU":
                return self.add_node(
                    "PRelu", [source], self.get_constant(inputs[1]).reshape(-1, 1, 1)
                )
            case "MAX_POOL_2D":
                return self.add_node(
                    "MaxPool", [source], kernel_shape=[2, 2], strides=[2, 2]
                )
            case "RESIZE_BILINEAR":
                assert read_table(
                    tflite.ResizeBilinearOptions, options
                ).HalfPixelCenters()
                scales = np.array([1, 1, 2, 2])
                return self.add_node(
                    "Resize",
                    [source],
                    scales,
                    mode="linear",
                    coordinate_transformation_mode="half_pixel",
                )
            case "PAD":
                pads = self.get_constant(inputs[1])[[0, 3, 1, 2]].T
                if pads[:, 1].any():
                    return self.add_node("Pad", [source], pads=pads.ravel().tolist())
                self.pending_pads[output] = (
                    pads[:, 2:].ravel().tolist()
                )  # fused into the next convolution
                return source
            case "DEPTH_TO_SPACE" | "RESHAPE":
                return source
        raise ValueError(f"Unsupported TFLite operator {kind}.")

    def convert_graph(self) -> Any:
        for position in range(self.graph.OperatorsLength()):
            operator = self.graph.Operators(position)
            kind = tflite.opcode2name(
                self.model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode()
            )
            inputs, output = operator.InputsAsNumpy().tolist(), operator.Outputs(0)
            if kind in ("DEQUANTIZE", "DENSIFY"):
                self.constant_sources[output] = self.constant_sources.get(
                    inputs[0], inputs[0]
                )
                continue
            name = self.names[output] = self.convert_operator(
                kind, inputs, output, operator.BuiltinOptions()
            )
            if name not in self.shapes:
                self.shapes[name] = self.get_shape(output)
        for name, index in zip(
            ["points", "logits"], self.graph.OutputsAsNumpy(), strict=True
        ):
            next(
                node for node in self.nodes if node.output[0] == self.names[index]
            ).output[0] = name
            self.shapes[name] = self.shapes[self.names[index]]
        image, *outputs = (
            helper.make_tensor_value_info(
                name, onnx.TensorProto.FLOAT, self.shapes[name]
            )
            for name in ["image", "points", "logits"]
        )
        graph = helper.make_graph(
            self.nodes, "face", [image], outputs, self.initializers
        )
        return helper.make_model(
            graph, ir_version=6, opset_imports=[helper.make_opsetid("", 10)]
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("wheel", type=Path)
    parser.add_argument("output_directory", type=Path)
    arguments = parser.parse_args()
    with zipfile.ZipFile(arguments.wheel) as wheel:
        for name, path in MODEL_PATHS.items():
            onnx.save(
                GraphConverter(wheel.read(path)).convert_graph(),
                arguments.output_directory / name,
            )


if __name__ == "__main__":
    main()
