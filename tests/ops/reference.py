"""PyTorch's answers to the cases that make-fixtures.mjs sends as JSON on standard input."""

import json
import math
import sys
from typing import Any, Callable

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

torch.set_default_dtype(torch.float64)
Pair = int | list[int]
Padding = str | list[list[int]]


def reduce(function: Callable[..., Tensor], a: Tensor, axes: Pair | None, keep: bool) -> Tensor:
    """NumPy's rules for axes, on top of a function that reduces the last axis."""
    listed = range(a.dim()) if axes is None else [axes] if isinstance(axes, int) else axes
    gone = [axis % a.dim() for axis in listed]
    kept = [axis for axis in range(a.dim()) if axis not in gone]
    rows = a.permute(kept + gone).reshape([a.shape[k] for k in kept] + [math.prod(a.shape[g] for g in gone)])
    result = function(rows, -1)
    return result.reshape([1 if axis in gone else n for axis, n in enumerate(a.shape)]) if keep else result


def float_mean(a: Tensor, axis: int) -> Tensor:
    return a.double().mean(axis)


def norm(a: Tensor, axis: int) -> Tensor:
    return torch.linalg.vector_norm(a, dim=axis)


def gather(a: Tensor, indices: Tensor, axis: int) -> Tensor:
    return a[(slice(None),) * (axis % a.dim()) + (indices.long(),)]


def scatter_add(a: Tensor, indices: Tensor, updates: Tensor, axis: int) -> Tensor:
    shape = list(a.shape)
    shape[axis] = indices.numel()
    return a.index_add(axis, indices.long().flatten() % a.shape[axis], updates.reshape(shape))


def running(total: str, a: Tensor, axis: int, exclusive: bool = False, reverse: bool = False) -> Tensor:
    """Step by step, since the higher derivatives of torch.cumprod fail at zeros."""
    a = a.flip(axis) if reverse else a
    result = getattr(a, "cum" + total)(axis)
    if a.shape[axis]:
        totals = [a.select(axis, 0) * 0 + int(total == "prod")]
        for item in a.unbind(axis):
            totals.append(totals[-1] * item if total == "prod" else totals[-1] + item)
        torch.testing.assert_close(torch.stack(totals[1:], axis), result)
        result = torch.stack(totals[:-1] if exclusive else totals[1:], axis)
    return result.flip(axis) if reverse else result


def pad(a: Tensor, amounts: list[list[int]], mode: str) -> Tensor:
    """NumPy pads the elements' positions, since F.pad cannot go round more than once."""
    return a.flatten()[torch.from_numpy(np.pad(np.arange(a.numel()).reshape(a.shape), amounts, mode))]


def dense(rows: list[int], cols: list[int], values: list[float], shape: list[int]) -> Tensor:
    return torch.sparse_coo_tensor([rows, cols], values, shape, check_invariants=True).to_dense()


def layer_norm(a: Tensor, axis: int, epsilon: float) -> Tensor:
    """Written out, since the third derivative of F.layer_norm treats the mean and variance as constants."""
    centred = a - a.mean(axis, keepdim=True)
    result = centred / (centred.square().mean(axis, keepdim=True) + epsilon).sqrt()
    torch.testing.assert_close(result.movedim(axis, -1), F.layer_norm(a.movedim(axis, -1), [a.shape[axis]], eps=epsilon))
    return result


def rms_norm(a: Tensor, axis: int, epsilon: float) -> Tensor:
    return F.rms_norm(a.movedim(axis, -1), [a.shape[axis]], eps=epsilon).movedim(-1, axis)


def attention(
    q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None = None, causal: bool = False, scale: float | None = None
) -> Tensor:
    """PyTorch's own is_causal lines up the first query with the first key, and its fast kernels have one gradient."""
    bias = torch.zeros(q.shape[-2], k.shape[-2])
    if mask is not None:
        bias = bias + mask if mask.is_floating_point() else torch.where(mask, bias, -math.inf)
    if causal:
        bias = torch.where(torch.ones_like(bias).tril(k.shape[-2] - q.shape[-2]).bool(), bias, -math.inf)
    batch = torch.broadcast_shapes(*(x.shape[:-2] for x in (q, k, v, bias)))
    with torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.MATH):
        return F.scaled_dot_product_attention(*(x.expand(*batch, -1, -1) for x in (q, k, v)), bias, scale=scale)


def pair(value: Pair) -> list[int]:
    return [value, value] if isinstance(value, int) else list(value)


def padded(a: Tensor, window: Pair, strides: Pair, dilations: Pair, padding: Padding, fill: float) -> Tensor:
    """An NHWC image as NCHW with its padding in place, since PyTorch's own is symmetric."""
    if padding == "valid":
        padding = [[0, 0], [0, 0]]
    elif padding == "same":
        sides = zip(a.shape[1:3], pair(window), pair(strides), pair(dilations))
        totals = [max(0, (math.ceil(n / s) - 1) * s + (k - 1) * d + 1 - n) for n, k, s, d in sides]
        padding = [[total // 2, total - total // 2] for total in totals]
    return F.pad(a.permute(0, 3, 1, 2), [*padding[1], *padding[0]], value=fill)


def conv2d(
    a: Tensor, b: Tensor, strides: Pair = 1, dilations: Pair = 1, padding: Padding = "valid", groups: int = 1
) -> Tensor:
    image = padded(a, list(b.shape[:2]), strides, dilations, padding, 0)
    # PyTorch refuses a filter with no output channels, so one is added and dropped again.
    filters = b if b.shape[3] else F.pad(b, (0, 1))
    result = F.conv2d(image.contiguous(), filters.permute(3, 2, 0, 1).contiguous(), None, strides, 0, dilations, groups)
    return result.permute(0, 2, 3, 1)[..., : b.shape[3]]


def conv2d_transpose(a: Tensor, b: Tensor, padding: Padding | int = "valid", **options: Any) -> Tensor:
    """PyTorch's padding is symmetric, so the whole result is made and then cropped."""
    strides, dilations = pair(options.get("strides", 1)), pair(options.get("dilations", 1))
    extra = pair(options.get("outputPadding", 0))
    image, filters = a.permute(0, 3, 1, 2).contiguous(), b.permute(3, 2, 0, 1).contiguous()
    groups = options.get("groups", 1)
    # PyTorch cannot differentiate its own output padding three times.
    whole = F.conv_transpose2d(image, filters, None, strides, 0, 0, groups, dilations)
    whole = F.pad(whole, (0, extra[1], 0, extra[0]))
    torch.testing.assert_close(whole, F.conv_transpose2d(image, filters, None, strides, 0, extra, groups, dilations))
    if padding == "same":
        totals = [have - n * stride for have, n, stride in zip(whole.shape[2:], a.shape[1:3], strides)]
        padding = [[max(total, 0) // 2, total - max(total, 0) // 2] for total in totals]
    elif not isinstance(padding, list):
        padding = [pair(0 if padding == "valid" else padding)] * 2
    return F.pad(whole, [-amount for amount in padding[1] + padding[0]]).permute(0, 2, 3, 1)


def solve(a: Tensor, b: Tensor) -> Tensor:
    """NumPy's rule, by which only a `b` of rank 1 is a vector."""
    if b.dim() == 1:
        return solve(a, b[:, None])[..., 0]
    return torch.linalg.solve(a, b.expand(*torch.broadcast_shapes(a.shape[:-2], b.shape[:-2]), -1, -1))


def log_det(a: Tensor) -> Tensor:
    return torch.linalg.slogdet(a).logabsdet


def max_pool2d(
    a: Tensor, window: Pair, strides: Pair | None = None, dilations: Pair = 1, padding: Padding = "valid"
) -> Tensor:
    image = padded(a, window, strides or window, dilations, padding, -math.inf)
    return F.max_pool2d(image, window, strides or window, 0, dilations).permute(0, 2, 3, 1)


def avg_pool2d(a: Tensor, window: Pair, **options: Any) -> Tensor:
    """Window sums over the counts of real cells. F.avg_pool2d has no dilations."""
    ones = torch.ones(*pair(window), 1, a.shape[3])
    options = {"strides": window, "groups": a.shape[3], **options}
    return conv2d(a, ones, **options) / conv2d(torch.ones_like(a), ones, **options).clamp(min=1)


def to_tensor(shape: list[int], dtype: str, data: list[float | str]) -> Tensor:
    values = torch.tensor([float(value) for value in data]).reshape(shape).to(getattr(torch, dtype))
    return values.requires_grad_(values.is_floating_point())


def ramp(like: Tensor) -> Tensor:
    """Fixed, uneven weights; the same as ramp() in differentiate.mjs."""
    return ((torch.arange(like.numel()) * 5 % 13 - 6.5) / 8).reshape(like.shape)


def differentiate(source: str, inputs: list[Tensor], orders: int) -> list[Tensor]:
    """The value, then each order's gradients by the float inputs; the same as in differentiate.mjs."""
    value = eval(source, globals(), {"inputs": inputs, **dict(zip("abc", inputs))})
    xs = [x for x in inputs if x.requires_grad]
    results, terms = [value], [(value + ramp(value)).sin()]
    for _ in range(orders):
        loss = sum(term.sum() for term in terms) + sum(0 * x.sum() for x in xs)
        gradients = torch.autograd.grad(loss, xs, create_graph=True)
        results += gradients
        terms = [gradient * ramp(gradient) for gradient in gradients]
    return results


def train(source: str, inputs: list[Tensor], steps: int) -> list[Tensor]:
    """The loss before each step, then the trained parameters."""
    x, y, *p = inputs
    optimizer = eval(source, vars(torch.optim), {"p": p})
    losses = []
    for _ in range(steps):
        optimizer.zero_grad()
        losses.append((((x @ p[0] + p[1]).tanh() @ p[2] + p[3] - y) ** 2).mean())
        losses[-1].backward()
        optimizer.step()
    return [*losses, *p]


def answer(case: dict[str, Any]) -> list[Any]:
    inputs = [to_tensor(**given) for given in case["inputs"]]
    try:
        if "steps" in case:
            results = train(case["torch"], inputs, case["steps"])
        else:
            results = differentiate(case["torch"], inputs, case["orders"])
        assert all(result.isfinite().all() for result in results), "a result is not finite"
    except Exception as error:
        raise RuntimeError(case["key"]) from error
    return [[result.shape, result.double().flatten().tolist()] for result in results]


json.dump([answer(case) for case in json.load(sys.stdin)], sys.stdout)
