"""Records tiny copies of real architectures for architectures.test.mjs, from both of PyTorch's exporters.

Run it by hand, with torch, torchvision, transformers, onnx, onnxscript and safetensors. Each NAME.safetensors.gz
holds inputs of other sizes than the exporters saw, PyTorch's outputs, and those after a step of gradient descent.
"""

import copy
import gzip
import sys
from pathlib import Path

import onnx
import torch
import transformers
from safetensors.torch import save
from torch import nn
from torchvision.models import mobilenetv3

FOLDER = Path(__file__).parent / "samples" / "architectures"
RATE = 0.05
WORDS = 20


class Bert(nn.Module):
    axes = [(0, 1), (0, 1), (0, 1)]

    def __init__(self) -> None:
        super().__init__()
        config = transformers.BertConfig(
            vocab_size=WORDS,
            hidden_size=8,
            num_hidden_layers=1,
            num_attention_heads=2,
            intermediate_size=12,
            max_position_embeddings=16,
        )
        self.bert = transformers.BertModel(config)

    def example(self, batch: int, length: int) -> list[torch.Tensor]:
        mask = torch.ones(batch, length, dtype=torch.int64)
        mask[0, -1] = 0
        return [torch.randint(1, WORDS, (batch, length)), mask, torch.randint(2, (batch, length))]

    def forward(self, ids: torch.Tensor, mask: torch.Tensor, types: torch.Tensor) -> tuple[torch.Tensor, ...]:
        result = self.bert(input_ids=ids, attention_mask=mask, token_type_ids=types)
        return result.last_hidden_state, result.pooler_output


class Decoder(nn.Module):
    """One layer with a cache, whose keys and values are inputs and outputs."""

    axes = [(0, 1), (0, 1), (0, 2), (0, 2)]

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def example(self, batch: int, length: int) -> list[torch.Tensor]:
        new, past = length - 2, 9 - length
        mask = torch.ones(batch, past + new, dtype=torch.int64)
        mask[0, 1] = 0
        return [torch.randint(WORDS, (batch, new)), mask, *torch.randn(2, batch, 2, past, 4).clone().unbind()]

    def forward(
        self, ids: torch.Tensor, mask: torch.Tensor, keys: torch.Tensor, values: torch.Tensor
    ) -> tuple[torch.Tensor, ...]:
        cache = transformers.DynamicCache()
        cache.update(keys, values, 0)
        logits = self.model(input_ids=ids, attention_mask=mask, past_key_values=cache, use_cache=True).logits
        return logits, cache.layers[0].keys, cache.layers[0].values


def gpt2() -> nn.Module:
    config = transformers.GPT2Config(vocab_size=WORDS, n_embd=8, n_layer=1, n_head=2, n_positions=16)
    return Decoder(transformers.GPT2LMHeadModel(config))


def llama() -> nn.Module:
    config = transformers.LlamaConfig(
        vocab_size=WORDS,
        hidden_size=16,
        intermediate_size=12,
        num_hidden_layers=1,
        num_attention_heads=4,
        num_key_value_heads=2,
    )
    return Decoder(transformers.LlamaForCausalLM(config))


class Images(nn.Module):
    axes = [(0, 2, 3)]

    def example(self, batch: int, length: int) -> list[torch.Tensor]:
        return [torch.randn(batch, 3, 2 * length, 14 - 2 * (length % 3))]


class MobileNet(Images):
    def __init__(self) -> None:
        super().__init__()
        block = mobilenetv3.InvertedResidualConfig
        blocks = [block(8, 3, 8, 8, True, "RE", 2, 1, 1), block(8, 5, 16, 8, True, "HS", 1, 1, 1)]
        self.net = mobilenetv3.MobileNetV3(blocks, last_channel=8, num_classes=3)

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return (self.net(x),)


class UNet(Images):
    def __init__(self, transposed: bool) -> None:
        super().__init__()
        self.down = nn.Sequential(nn.Conv2d(3, 4, 3, padding=1), nn.BatchNorm2d(4), nn.ReLU())
        self.middle = nn.Sequential(nn.MaxPool2d(2), nn.Conv2d(4, 4, 3, padding=1), nn.GroupNorm(2, 4), nn.SiLU())
        self.up = nn.ConvTranspose2d(4, 4, 2, stride=2) if transposed else None
        self.head = nn.Conv2d(8 if transposed else 16, 1, 3, padding=1, padding_mode="reflect")

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor, ...]:
        skip = self.down(x)
        low = self.middle(skip)
        resize = nn.functional.interpolate
        if self.up:
            enlarged = [self.up(low)]
        else:
            enlarged = [
                resize(low, scale_factor=2.0),
                resize(low, scale_factor=2.0, mode="bilinear", align_corners=True),
                resize(low, size=skip.shape[2:], mode="bilinear"),
            ]
        return (self.head(torch.cat([skip, *enlarged], 1)),)


class Recurrent(nn.Module):
    axes = [(0, 1)]

    def __init__(self, layers: nn.Module) -> None:
        super().__init__()
        self.layers = layers

    def example(self, batch: int, length: int) -> list[torch.Tensor]:
        return [torch.randn(batch, length, 3)]

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor, ...]:
        y, state = self.layers(x)
        return (y, *state) if isinstance(state, tuple) else (y, state)


MODELS = {
    "bert": Bert,
    "gpt2": gpt2,
    "llama": llama,
    "mobilenet": MobileNet,
    "unet-transposed": lambda: UNet(transposed=True),
    "unet-resized": lambda: UNet(transposed=False),
    "lstm": lambda: Recurrent(nn.LSTM(3, 4, num_layers=2, batch_first=True)),
    # The default exporter reorders the gates of weights this large in the graph, and not in the file.
    "lstm-wide": lambda: Recurrent(nn.LSTM(3, 48, bidirectional=True, batch_first=True)),
    "gru": lambda: Recurrent(nn.GRU(3, 4, bidirectional=True, batch_first=True)),
}


def write(name: str, content: bytes) -> None:
    (FOLDER / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))


def export(model: nn.Module, inputs: list[torch.Tensor], name: str, dynamo: bool, opset: int | None) -> None:
    names = [f"x{i}" for i in range(len(inputs))]
    if dynamo:
        sizes = {"dynamic_shapes": [{axis: torch.export.Dim.DYNAMIC for axis in axes} for axes in model.axes]}
    else:
        sizes = {"dynamic_axes": {x: list(axes) for x, axes in zip(names, model.axes)}}
    path = FOLDER / "exported.onnx"
    options = {"dynamo": dynamo, "opset_version": opset, "external_data": False, "verbose": False}
    torch.onnx.export(model, tuple(inputs), path, input_names=names, **options, **sizes)
    proto = onnx.load(path)
    path.unlink()
    for node in proto.graph.node:  # The rest are stack traces and the like.
        kept = [entry for entry in node.metadata_props if entry.key == "pkg.torch.onnx.fx_node"]
        node.ClearField("metadata_props")
        node.metadata_props.extend(kept)
        node.ClearField("doc_string")
    write(f"{name}.onnx", proto.SerializeToString())


def fold_batch_norms(model: nn.Module) -> None:
    """Both exporters do this, so it is the folded weights that an imported model trains."""
    for layers in [module for module in model.modules() if isinstance(module, nn.Sequential)]:
        if len(layers) > 1 and isinstance(layers[1], nn.BatchNorm2d):
            layers[0], layers[1] = nn.utils.fuse_conv_bn_eval(layers[0], layers[1]), nn.Identity()
            layers[0].requires_grad_()


def record(name: str) -> None:
    torch.manual_seed(0)
    model = MODELS[name]().eval()
    # Fresh transformers have weights so small that a wrong mask would hardly show.
    for key, parameter in model.named_parameters():
        is_gain = parameter.dim() == 1 and key.endswith("weight")
        nn.init.normal_(parameter, mean=float(is_gain), std=0.3)
        if name == "lstm-wide":  # With few distinct values, it compresses well.
            parameter.data = (parameter.data * 4).round() / 8
    example = model.example(2, 5)
    halves = [x.half() if x.is_floating_point() else x for x in example]
    for exporter, dynamo in [("dynamo", True), ("torchscript", False)]:
        export(model, example, f"{name}-{exporter}", dynamo, None)
        if name == "lstm-wide":
            break
        export(copy.deepcopy(model).half(), halves, f"{name}-{exporter}-float16", dynamo, None)
    if name == "llama":  # From opset 23 on, attention is one node.
        export(model, example, f"{name}-dynamo-opset23", True, 23)

    tensors = {}
    for case, (batch, length) in enumerate([(1, 3), (3, 6)]):
        inputs = model.example(batch, length)
        tensors |= {f"{case}/x{i}": x for i, x in enumerate(inputs)}
        tensors |= {f"{case}/y{i}": y for i, y in enumerate(model(*inputs))}
    fold_batch_norms(model)
    model(*inputs)[0].square().mean().backward()
    torch.optim.SGD(model.parameters(), lr=RATE).step()
    tensors["trained"] = model(*inputs)[0]
    write(f"{name}.safetensors", save({key: value.detach().contiguous().clone() for key, value in tensors.items()}))


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for wanted in sys.argv[1:] or MODELS:
        record(wanted)
