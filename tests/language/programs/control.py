"""A docstring is only a string."""
from __future__ import annotations


def describe(n: int, unit="step", *extra, plural="s", **named) -> str:
    if n == 0:
        return "none"
    elif n == 1:
        return f"one {unit}"
    else:
        return f"{n} {unit}{plural} {extra} {named}"


print(describe(0), describe(1, unit="node"), describe(*[2, "box", 9], **{"plural": "es", "k": 1}), sep="; ")


def counter():
    count = 0

    def tick(by=1):
        nonlocal count
        count += by
        return count

    return tick


tick = counter()
print(tick(), tick(5), counter()())
total = 0


def add_up(n):
    global total
    total += n
    return 1 if n < 2 else n * add_up(n - 1)


def shared_default(item, seen=[]):
    seen.append(item)
    return seen


shared_default(1)
print(add_up(20), total, shared_default(2), [f() for f in [lambda k=k: k for k in range(3)]])
n = 0
while n < 10:
    n += 1
    if n % 2: continue
    if n > 6:
        break
    print(n, end=" ")
else:
    print("not reached")
for n in 1, 2:
    pass
else:
    print("done", n)
size: int = 3; other = size = size + 1
print(size, \
      other)
try:
    {}["missing"]
except KeyError as error:
    print("caught")
finally:
    print("last")
try:
    raise ValueError("my message")
except ValueError as error:
    print(error)


class Layer:
    made = 0

    def __init__(self, scale):
        self.scale = scale
        Layer.made += 1

    def __call__(self, x):
        return x * self.scale


class Shifted(Layer):
    def __init__(self, scale, shift=1):
        super().__init__(scale)
        self.shift = shift

    def __call__(self, x):
        return super().__call__(x) + self.shift


print(hasattr(Layer(1), "scale"), hasattr([], "scale"), getattr(Layer(4), "scale"), getattr(1, "nope", None))
if __name__ == "__main__":
    print(Layer(2)(3), Shifted(2)(3), Layer.made, isinstance(Shifted(1), Layer), isinstance(Layer(1), Shifted))
