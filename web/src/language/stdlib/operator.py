add = lambda a, b: a + b
sub = lambda a, b: a - b
mul = lambda a, b: a * b
truediv = lambda a, b: a / b
floordiv = lambda a, b: a // b
mod = lambda a, b: a % b
pow = lambda a, b: a**b
matmul = lambda a, b: a @ b
and_ = lambda a, b: a & b
or_ = lambda a, b: a | b
xor = lambda a, b: a ^ b
eq = lambda a, b: a == b
ne = lambda a, b: a != b
lt = lambda a, b: a < b
le = lambda a, b: a <= b
gt = lambda a, b: a > b
ge = lambda a, b: a >= b
is_ = lambda a, b: a is b
neg = lambda a: -a
pos = lambda a: +a
invert = lambda a: ~a
not_ = lambda a: not a
getitem = lambda container, key: container[key]
contains = lambda container, item: item in container
abs, truth = abs, bool


def _getter(get: object, keys: tuple) -> object:
    return lambda value: get(value, keys[0]) if len(keys) == 1 else tuple([get(value, key) for key in keys])


def _follow(value: object, path: str) -> object:
    for name in path.split("."):
        value = getattr(value, name)
    return value


def itemgetter(*keys: object) -> object:
    return _getter(getitem, keys)


def attrgetter(*paths: str) -> object:
    return _getter(_follow, paths)


def methodcaller(name: str, /, *args: object, **named: object) -> object:
    return lambda value: getattr(value, name)(*args, **named)
