class Vector:
    """A pair."""
    count = 0

    def __init__(self, x, y=0):
        self.x, self.y = x, y
        type(self).count += 1

    def __repr__(self): return f"{self.__class__.__name__}({self.x}, {self.y})"
    def __add__(self, o): return Vector(self.x + o.x, self.y + o.y) if isinstance(o, Vector) else NotImplemented
    def __radd__(self, o): return self if o == 0 else NotImplemented
    def __mul__(self, k): return Vector(self.x * k, self.y * k)
    __rmul__ = __mul__
    def __matmul__(self, o): return self.x * o.x + self.y * o.y
    def __neg__(self): return self * -1
    def __abs__(self): return (self @ self) ** 0.5
    def __eq__(self, o): return isinstance(o, Vector) and (self.x, self.y) == (o.x, o.y)
    def __hash__(self): return hash((self.x, self.y))
    def __lt__(self, o): return abs(self) < abs(o)
    def __bool__(self): return bool(self.x or self.y)
    def __len__(self): return 2
    def __getitem__(self, i): return (self.x, self.y)[i]
    def __float__(self): return abs(self)
    def __round__(self, n=0): return Vector(round(self.x, n), round(self.y, n))
    def __format__(self, spec): return f"<{self.x:{spec}}|{self.y:{spec}}>"


class Louder(Vector):
    def __radd__(self, o): return "the subclass goes first"


a, b = Vector(3, 4), Vector(1)
print(a + b, sum([a, b]), 2 * a, -a, abs(a), a @ b, a + Louder(1), a == Vector(3, 4), a != b, a > b, a == 3)
print(sorted([a, b]), max(a, b), {a: 1}[Vector(3, 4)], len({a, Vector(3, 4)}), a in [b, Vector(3, 4)], not Vector(0))
print(list(a), 4 in a, list(reversed(a)), float(a), round(Vector(1.26), 1), f"{a:.1f} {a!r}", "%s" % b, Vector.__doc__)
print(type(a) == Vector, type(a) is type(b), type(a), type(Vector), issubclass(Louder, Vector), vars(a), Louder.count > 0)
alias = a
a += b
print(a, alias, callable(a), callable(Vector), isinstance(True, int), type(None).__name__, type(len) is type(print))


class Temperature:
    __slots__ = ("__kelvin",)

    def __init__(self): self.__kelvin = 0

    @property
    def kelvin(self): return self.__kelvin

    @kelvin.setter
    def kelvin(self, value):
        if value < 0:
            raise ValueError(f"{value} is too cold")
        self.__kelvin = value

    @staticmethod
    def unit(): return "K"

    @classmethod
    def boiling(cls):
        made = cls()
        made.kelvin += 373
        return made


class Recording:
    def __init__(self): object.__setattr__(self, "log", [])
    def __setattr__(self, name, value): self.log.append(name); super().__setattr__(name, value)
    def __getattr__(self, name): return self.__dict__.get("_" + name, "nothing")


class Positive:
    def __set_name__(self, owner, name): self.name = "_" + name
    def __get__(self, obj, owner): return getattr(obj, self.name)
    def __set__(self, obj, value): setattr(obj, self.name, abs(value))


class Base:
    size = Positive()
    kinds = []
    def __init_subclass__(cls, tag="none"): Base.kinds.append((cls.__name__, tag))
    def who(self): return ["Base"]


class Left(Base, tag="l"):
    def who(self): return ["Left"] + super().who()


class Right(Base):
    def who(self): return ["Right"] + super(Right, self).who()


class Both(Left, Right):
    def who(self): return [name for name in super().who()]


class Stack(list):
    def top(self): return self[-1]
    def __getitem__(self, i): return ("item", super().__getitem__(i))


r, both, stack = Recording(), Both(), Stack([1, 2])
r._a = both.size = -2
stack += [3]
print(Temperature.boiling().kelvin, Temperature().unit(), r.log, r.a, r.b, both.size, both.who(), Base.kinds)
print([c.__name__ for c in Both.__mro__], stack, stack.top(), len(stack), stack == [1, 2, 3], [0] + stack, both.who == both.who)


def traced(label):
    def decorate(f):
        return lambda *args, **named: (label, f(*args, **named))
    return decorate


@traced("outer")
@traced("inner")
def double(x, /, *, by=2): return x * by


def depth(n): return 0 if n == 0 else 1 + depth(n - 1)


print(double(2), double(2, by=3), depth(950), [y for x in range(5) if (y := x * x) > 4], y)
