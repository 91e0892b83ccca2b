class ShapeError(ValueError):
    def __init__(self, a, b):
        super().__init__(f"{a} against {b}")
        self.sizes = a, b


class Point:
    x = property(lambda self: 1)


def local_first():
    total += 1


def pair(a, b=1): pass
def endless(): endless()
def throw(error): raise error
def unpack(items): a, b = items
def grow(d):
    for key in d: d[key + 1] = 0


total = 0
for attempt in [
    lambda: 1 / 0, lambda: 1.0 // 0, lambda: 5 % 0, lambda: [][0], lambda: "ab"[2], lambda: {}["k"], lambda: [1]["a"],
    lambda: int("x"), lambda: float("1,5"), lambda: int(None), lambda: 1 + "a", lambda: "a" + 1, lambda: [1] * 1.5,
    lambda: None < 1, lambda: -"a", lambda: len(3), lambda: 3(), lambda: None[0], lambda: None.shape, lambda: nowhere,
    lambda: Point().y, lambda: Point.y, lambda: setattr(Point(), "x", 2), lambda: Point(1), lambda: Point() + 1,
    lambda: pair(), lambda: pair(1, 2, 3), lambda: pair(1, c=2), lambda: pair(1, a=2), lambda: [].pop(), lambda: [1].index(2),
    lambda: {[]: 1}, lambda: max([]), lambda: next(iter([])), lambda: list(5), lambda: 2.0 ** 5000, lambda: range(1.5),
    lambda: unpack([1]), lambda: unpack(None), lambda: unpack("abc"), lambda: grow({0: 0}), lambda: ",".join([1]),
    lambda: f"{None:.2f}", lambda: f"{1.5:d}", lambda: "%d %d" % (1,), lambda: throw(ShapeError(2, 3)),
    lambda: throw(NotImplementedError), lambda: throw(KeyError("a", 1)), lambda: throw(3), local_first, endless,
]:
    try:
        attempt()
    except (KeyError, IndexError) as error:
        print("lookup", repr(error), error)
    except Exception as error:
        print(type(error).__name__, error)


def order():
    try:
        try:
            assert 1 > 2, "no"
        except ValueError:
            print("not this")
        finally:
            print("inner finally")
    except AssertionError as first:
        try:
            raise RuntimeError("second") from first
        except RuntimeError as second:
            print(second.args, repr(second.__cause__))
        raise
    else:
        print("not this either")


class Guard:
    def __enter__(self): return "entered"
    def __exit__(self, kind, error, trace):
        print("exit", kind and kind.__name__)
        return kind is AssertionError


with Guard() as state, Guard():
    print(state)
    order()
for i in range(2):
    with Guard():
        continue
try:
    import no_such_module
except ImportError as error:
    print(error)
