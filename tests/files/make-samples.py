"""Writes the samples that come from other libraries. Needs torch, onnx, onnxscript and safetensors.

Usage: python tests/files/make-samples.py
"""

import json
from pathlib import Path

import onnx
import torch
from safetensors.torch import save_file
from torch import nn

SAMPLES = Path(__file__).parent / "samples"


class Residual(nn.Sequential):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return torch.relu(x + super().forward(x))


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(11, 8)
        self.positions = nn.Parameter(torch.randn(5, 8))
        self.layer = nn.TransformerEncoderLayer(8, 2, 16, activation="gelu", batch_first=True)
        self.head = nn.Linear(8, 3)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return self.head(self.layer(self.embedding(tokens) + self.positions).mean(1))


def cnn() -> nn.Module:
    model = nn.Sequential(
        *(nn.Conv2d(2, 4, 3, padding=1), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2)),
        Residual(nn.BatchNorm2d(4), nn.Conv2d(4, 4, 3, padding=1, groups=2)),
        *(nn.AvgPool2d(2), nn.Flatten(), nn.Dropout(), nn.Linear(16, 3)),
    )
    for _ in range(5):  # Gives batch norm real running statistics.
        model(torch.randn(8, 2, 8, 8) * 2 + 1)
    return model


def export(model: nn.Module, example: torch.Tensor, path: Path, dynamo: bool) -> None:
    batch = {"dynamic_shapes": ({0: "batch"},)} if dynamo else {"dynamic_axes": {"x": {0: "batch"}}}
    names = {"input_names": ["x"], "output_names": ["y"]}
    torch.onnx.export(model, (example,), path, dynamo=dynamo, external_data=False, **names, **batch)
    proto = onnx.load(path)
    for node in proto.graph.node:  # These hold stack traces.
        node.ClearField("metadata_props")
        node.ClearField("doc_string")
    proto.graph.ClearField("metadata_props")
    onnx.save(proto, path)


def narrow_tensors() -> dict[str, torch.Tensor]:
    """Bit patterns of each type that lazygrad widens, and under NAME.wide what PyTorch makes of them."""
    every_byte = torch.arange(256, dtype=torch.uint8)
    special = torch.tensor([0, 1, 0x3FF, 0x7BFF, 0x7C00, 0x7F80, -0x8000, -0x400, -0x80], dtype=torch.int16)
    floats = "float16 bfloat16 float8_e5m2 float8_e4m3fn float8_e5m2fnuz float8_e4m3fnuz float8_e8m0fnu"
    wider = {floats: torch.float32, "int8 uint8 int16 uint16": torch.int32, "uint32 uint64": torch.int64}
    tensors = {}
    for names, wide in wider.items():
        for name in names.split():
            bits = every_byte[:128] if name == "uint64" else every_byte
            if name.endswith("float16"):
                bits = torch.cat([bits, special.view(torch.uint8)])
            tensors[name] = bits.clone().view(getattr(torch, name))
            tensors[f"{name}.wide"] = tensors[name].to(wide)
    return tensors


def main() -> None:
    torch.manual_seed(0)
    mlp = nn.Sequential(nn.Linear(6, 8), nn.ReLU(), nn.Linear(8, 8), nn.Tanh(), nn.Linear(8, 3))
    models = {
        "mlp": (mlp, torch.randn(3, 6)),
        "cnn": (cnn(), torch.randn(3, 2, 8, 8).mul(8).round().div(8)),
        "transformer": (Encoder(), torch.randint(11, (3, 5))),
    }
    lines = []
    for name, (model, x) in models.items():
        model.eval()
        export(model, x[:2], SAMPLES / f"{name}-dynamo.onnx", dynamo=True)
        export(model, x[:2], SAMPLES / f"{name}-torchscript.onnx", dynamo=False)
        lines.append(json.dumps({"name": name, "x": x.tolist(), "y": model(x).tolist()}) + "\n")
    (SAMPLES / "pytorch.jsonl").write_text("".join(lines))

    tensors = {
        "layer/w": torch.tensor([[1.5, -2.0], [0.25, 4.0]]),
        "scale": torch.tensor(0.1, dtype=torch.float64),
        "steps": torch.tensor([2**60]),
        "sizes": torch.tensor([-1, 7], dtype=torch.int32),
        "flags": torch.tensor([True, False, True]),
        "empty": torch.zeros(0, 2),
        "half": torch.ones(3, dtype=torch.bfloat16),
    }
    save_file(tensors, SAMPLES / "python.safetensors", metadata={"format": "pt"})
    save_file(narrow_tensors(), SAMPLES / "narrow.safetensors")


if __name__ == "__main__":
    main()
