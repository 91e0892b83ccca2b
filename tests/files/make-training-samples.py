"""Exports models whose weights the exporters disguise, and records PyTorch's losses under gradient descent.

Needs torch, onnx and onnxscript. Usage: python tests/files/make-training-samples.py
"""

import json
from pathlib import Path

import onnx
import torch
from torch import nn

SAMPLES = Path(__file__).parent / "samples" / "training"
RATE, STEPS = 0.05, 6


class Halved(nn.Linear):
    """The literal is merged with the parameter that equals it."""

    def __init__(self) -> None:
        super().__init__(4, 4)
        self.temperature = nn.Parameter(torch.tensor(0.5))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return torch.tanh(super().forward(x) * 0.5) * self.temperature + 0.25


class Repeated(nn.Module):
    """Layers that are called twice, beside norms that only start out equal."""

    def __init__(self) -> None:
        super().__init__()
        self.layer, self.shared, self.other = nn.Linear(4, 4), nn.LayerNorm(4), nn.LayerNorm(4)
        self.plain = nn.LayerNorm(4, elementwise_affine=False)
        nn.init.zeros_(self.layer.bias)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = self.other(self.layer(self.shared(self.plain(x).tanh())).tanh())
        return self.shared(self.layer(x))


class Tied(nn.Module):
    def __init__(self, pooled: bool, tied: bool = True) -> None:
        super().__init__()
        self.embedding, self.head = nn.Embedding(7, 4), nn.Linear(4, 7, bias=False)
        self.head.weight = self.embedding.weight if tied else nn.Parameter(self.embedding.weight.clone())
        self.first, self.second, self.pooled = nn.LayerNorm(4), nn.LayerNorm(4), pooled

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        x = self.second(self.first(self.embedding(tokens)).tanh())
        return self.head(x.mean(1) if self.pooled else x)


class Autoencoder(nn.Linear):
    """The decoder is the encoder's transpose."""

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return nn.functional.linear(super().forward(x).tanh(), self.weight.t())


class Buffered(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gain = nn.Parameter(torch.ones(4))
        self.register_buffer("scale", torch.ones(4))
        self.register_buffer("positions", torch.randn(5, 4))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = ((x + self.positions[:3]) * self.gain).tanh() * self.scale * torch.tensor([1.0, 2, 3, 4])
        return x @ torch.tril(torch.ones(4, 4))


def zero_biases() -> nn.Module:
    model = nn.Sequential(
        *(nn.Conv2d(2, 2, 1), nn.Tanh(), nn.BatchNorm2d(2), nn.Flatten()),
        *(nn.Linear(8, 2), nn.Tanh(), nn.Linear(2, 2)),
    )
    for place in (0, 4, 6):
        nn.init.zeros_(model[place].bias)
    return model


def export(model: nn.Module, x: torch.Tensor, path: Path, dynamo: bool) -> None:
    torch.onnx.export(model, (x,), path, dynamo=dynamo, external_data=False, input_names=["x"])
    proto = onnx.load(path)
    for node in proto.graph.node:  # Stack traces name the files of the machine.
        kept = [entry for entry in node.metadata_props if not entry.key.endswith("stack_trace")]
        node.ClearField("metadata_props")
        node.metadata_props.extend(kept)
        node.ClearField("doc_string")
    onnx.save(proto, path)


def losses_of(model: nn.Module, x: torch.Tensor) -> list[float]:
    optimizer = torch.optim.SGD(model.parameters(), RATE)
    losses = []
    for _ in range(STEPS):
        optimizer.zero_grad()
        loss = (model(x) - 1).square().mean()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return losses


def main() -> None:
    torch.manual_seed(0)
    rows, tokens = torch.randn(2, 3, 4).mul(8).round().div(8), torch.randint(7, (2, 3))
    layer = nn.TransformerEncoderLayer(4, 2, 8, dropout=0, batch_first=True)
    both = ["dynamo", "torchscript"]
    models = {
        "rms-norms": (nn.Sequential(nn.RMSNorm(4), nn.Linear(4, 4), nn.RMSNorm(4)), rows, ["dynamo"]),
        "halved": (Halved(), rows[0], both),
        "repeated": (Repeated(), rows, both),
        "tied": (Tied(pooled=False), tokens, both),
        "tied-pooled": (Tied(pooled=True), tokens, both),
        "buffers": (Buffered(), rows, ["dynamo"]),
        "zero-biases": (zero_biases(), rows.flatten()[:16].reshape(2, 2, 2, 2), both),
        "cloned-layers": (nn.TransformerEncoder(layer, 2, enable_nested_tensor=False), rows, both),
        "equal-but-untied": (Tied(pooled=False, tied=False), tokens, ["dynamo"]),
        "autoencoder": (Autoencoder(4, 2), rows[0], ["dynamo"]),
        "autoencoder-batched": (Autoencoder(4, 4), rows, ["dynamo"]),
    }
    SAMPLES.mkdir(exist_ok=True)
    lines = []
    for name, (model, x, exporters) in models.items():
        model.eval()
        for exporter in exporters:
            export(model, x, SAMPLES / f"{name}-{exporter}.onnx", exporter == "dynamo")
        size = sum(parameter.numel() for parameter in model.parameters())
        record = {"name": name, "exporters": exporters, "x": x.tolist(), "size": size, "rate": RATE}
        lines.append(json.dumps({**record, "losses": losses_of(model, x)}) + "\n")
    (SAMPLES / "losses.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
