"""Rewrites pytorch.jsonl, which pytorch.test.mjs compares the layers with:  python tests/nn/record.py"""

import json
from pathlib import Path
from typing import Any, Callable

import torch
from torch import Tensor, nn
from torch.nn.utils import rnn

torch.set_default_dtype(torch.float64)
Forward = Callable[[Any, Tensor], Tensor]


def plain(module: nn.Module, x: Tensor) -> Tensor:
    return module(x)


def channels_last(module: nn.Module, x: Tensor) -> Tensor:
    return module(x.movedim(-1, 1)).movedim(1, -1)


def twice(module: nn.Module, x: Tensor) -> Tensor:
    return module(x) + module(x * x)


def attend(**options: Any) -> Forward:
    return lambda module, x: module(x, x, x, **options)[0]


def attend_to_context(module: nn.Module, x: Tensor) -> Tensor:
    context = x[:, 1:, :3]
    return module(x, context, context, key_padding_mask=torch.tensor([[False, False, True], [True, False, False]]))[0]


def sequence(module: nn.Module, x: Tensor) -> Tensor:
    return module(x)[0]


def backwards(module: nn.Module, x: Tensor) -> Tensor:
    return module(x.flip(1))[0].flip(1)


def padded(module: nn.Module, x: Tensor) -> Tensor:
    """From a given state, and of uneven lengths. The last state is added to every step's output."""
    start = x[None, :, 0]
    packed = rnn.pack_padded_sequence(x, [2, 5, 1], batch_first=True, enforce_sorted=False)
    outputs, last = module(packed, (start, -start) if isinstance(module, nn.LSTM) else start)
    return rnn.pad_packed_sequence(outputs, batch_first=True)[0] + sum(part.reshape(3, 1, -1) for part in ([last] if isinstance(last, Tensor) else last))


def network(module: nn.Sequential, x: Tensor) -> Tensor:
    return module[3](channels_last(module[:3], x).flatten(1))


FUTURE = torch.ones(4, 4).triu(1).bool()
CASES: dict[str, tuple[Callable[[], nn.Module], Forward, list[int]]] = {
    "dense": (lambda: nn.Linear(4, 3), plain, [2, 3, 4]),
    "dense without a bias": (lambda: nn.Linear(4, 3, bias=False), plain, [4]),
    "conv2d": (lambda: nn.Conv2d(2, 3, 3, padding="same"), channels_last, [2, 3, 4, 2]),
    "conv2d in groups": (lambda: nn.Conv2d(4, 2, (2, 3), 2, 1, (2, 1), 2), channels_last, [1, 4, 5, 4]),
    "conv2dTranspose": (lambda: nn.ConvTranspose2d(2, 3, 3, 2, 1, 1), channels_last, [1, 2, 3, 2]),
    "conv2dTranspose in groups": (lambda: nn.ConvTranspose2d(4, 6, 2, groups=2), channels_last, [1, 2, 2, 4]),
    "embedding": (lambda: nn.Embedding(5, 3), lambda module, x: module((x.abs() * 2).long()), [2, 4]),
    "layerNorm": (lambda: nn.LayerNorm(4), plain, [2, 3, 4]),
    "rmsNorm": (lambda: nn.RMSNorm(4, eps=1e-6), plain, [3, 4]),
    "batchNorm": (lambda: nn.BatchNorm2d(3), channels_last, [2, 2, 3, 3]),
    "batchNorm called twice": (lambda: nn.BatchNorm1d(3, eps=0.1, momentum=0.3), twice, [5, 3]),
    "multiHeadAttention": (lambda: nn.MultiheadAttention(6, 2, batch_first=True), attend(), [2, 4, 6]),
    "causal attention": (lambda: nn.MultiheadAttention(6, 3, bias=False), attend(attn_mask=FUTURE), [4, 6]),
    "attention to a context": (
        lambda: nn.MultiheadAttention(4, 2, kdim=3, vdim=3, batch_first=True),
        attend_to_context,
        [2, 4, 4],
    ),
    "lstm": (lambda: nn.LSTM(3, 2, batch_first=True), sequence, [2, 5, 3]),
    "gru": (lambda: nn.GRU(3, 2, batch_first=True), sequence, [2, 5, 3]),
    "lstm of one sequence, without biases": (lambda: nn.LSTM(3, 2, bias=False), sequence, [5, 3]),
    "gru in reverse": (lambda: nn.GRU(3, 2, batch_first=True), backwards, [2, 5, 3]),
    "lstm with lengths": (lambda: nn.LSTM(2, 2, batch_first=True), padded, [3, 5, 2]),
    "gru with lengths": (lambda: nn.GRU(2, 2, batch_first=True), padded, [3, 5, 2]),
    "sequential": (
        lambda: nn.Sequential(nn.Conv2d(1, 2, 2), nn.BatchNorm2d(2), nn.ReLU(), nn.Linear(8, 3)),
        network,
        [4, 3, 3, 1],
    ),
}

# Large enough that the spread of their starting values is known to a few per cent.
LARGE: dict[str, Callable[[], nn.Module]] = {
    "dense": lambda: nn.Linear(64, 512),
    "conv2d": lambda: nn.Conv2d(64, 512, 2, groups=2),
    "conv2dTranspose": lambda: nn.ConvTranspose2d(64, 512, 2, groups=2),
    "embedding": lambda: nn.Embedding(64, 64),
    "batchNorm": lambda: nn.BatchNorm2d(64),
    "multiHeadAttention": lambda: nn.MultiheadAttention(64, 2),
    "lstm": lambda: nn.LSTM(64, 128),
    "gru": lambda: nn.GRU(64, 128),
}


def weights_of(module: nn.Module) -> dict[str, Tensor]:
    """By lazygrad's names and in its layouts."""
    if isinstance(module, nn.Sequential):
        parts = {"conv2d": module[0], "batchNorm": module[1], "dense": module[3]}
        return {f"{scope}/{key}": value for scope, part in parts.items() for key, value in weights_of(part).items()}
    state = {key.removesuffix("_l0"): value for key, value in module.state_dict().items()}
    state.pop("num_batches_tracked", None)
    if isinstance(module, nn.MultiheadAttention):
        names = ["query", "key", "value", "output"]
        joined = state.get("in_proj_weight")
        weights = [state[f"{letter}_proj_weight"] for letter in "qkv"] if joined is None else joined.chunk(3)
        biases = [*state["in_proj_bias"].chunk(3), state["out_proj.bias"]] if "in_proj_bias" in state else []
        state = {f"{name}/weight": weight for name, weight in zip(names, [*weights, state["out_proj.weight"]])}
        state |= {f"{name}/bias": bias for name, bias in zip(names, biases)}
    if isinstance(module, nn.Embedding):
        return state
    return {key: value.permute(2, 3, 1, 0) if value.dim() == 4 else value.t() for key, value in state.items()}


def listed(value: Tensor) -> dict[str, Any]:
    return {"shape": value.shape, "data": [float(f"{x:.12g}") for x in value.flatten().tolist()]}


def draw(like: list[int] | torch.Size) -> Tensor:
    """Eighths, which are short to write down."""
    return torch.randint(-12, 13, list(like)) / 8


def train(make: Callable[[], nn.Module], forward: Forward, shape: list[int]) -> dict[str, Any]:
    module, x = make(), draw(shape)
    for parameter in module.parameters():
        parameter.data = draw(parameter.shape) / 2
    weights = {key: listed(value) for key, value in weights_of(module).items()}
    before = forward(module.eval(), x)
    target, losses = draw(before.shape), []
    optimizer = torch.optim.SGD(module.train().parameters(), 0.05, momentum=0.9)
    for _ in range(10):
        optimizer.zero_grad()
        losses.append((forward(module, x) - target).square().mean())
        losses[-1].backward()
        optimizer.step()
    results = {"x": x, "target": target, "before": before, "losses": torch.stack(losses), "after": forward(module.eval(), x)}
    return {"weights": weights, **{key: listed(value) for key, value in results.items()}}


def rates(make: Callable[[torch.optim.Optimizer], Any]) -> list[float]:
    optimizer = torch.optim.SGD([torch.zeros(1)], 0.5)
    scheduler, found = make(optimizer), []
    for _ in range(11):
        found.append(scheduler.get_last_lr()[0])
        optimizer.step()
        scheduler.step()
    return found


def warm_cosine(optimizer: torch.optim.Optimizer) -> Any:
    warm = schedulers.LinearLR(optimizer, 1 / 4, total_iters=3)
    return schedulers.SequentialLR(optimizer, [warm, schedulers.CosineAnnealingLR(optimizer, 6, 0.1)], [4])


schedulers = torch.optim.lr_scheduler
SCHEDULES = {
    "cosineSchedule": warm_cosine,
    "linearSchedule": lambda optimizer: schedulers.LinearLR(optimizer, 1, 0, 8),
    "stepSchedule": lambda optimizer: schedulers.StepLR(optimizer, 3, 0.5),
}

lines: list[Any] = [[name, rates(make)] for name, make in SCHEDULES.items()]
for name, case in CASES.items():
    torch.manual_seed(0)
    lines.append([name, train(*case)])
for name, make in LARGE.items():
    torch.manual_seed(0)
    spreads = {key: round(value.square().mean().sqrt().item(), 5) for key, value in weights_of(make()).items()}
    lines.append([f"start of {name}", spreads])
text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
Path(__file__).with_name("pytorch.jsonl").write_text(text)
