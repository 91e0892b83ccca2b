import _native
import copy as _copy

MISSING = object()


class FrozenInstanceError(AttributeError):
    pass


class field:
    def __init__(self, *, default: object = MISSING, default_factory: object = MISSING, init: bool = True,
                 repr: bool = True, compare: bool = True) -> None:
        self.default, self.default_factory = default, default_factory
        self.init, self.repr, self.compare = init, repr, compare

    def _start(self) -> object:
        return self.default if self.default_factory is MISSING else self.default_factory()


def _gather(cls: type) -> dict:
    found = {name: each for base in reversed(cls.__mro__) for name, each in vars(base).get("__dataclass_fields__", {}).items()}
    for name, annotation in vars(cls).get("__annotated__", {}).items():
        if "ClassVar" in annotation:
            continue
        given = getattr(cls, name, MISSING)
        each = found[name] = given if isinstance(given, field) else field(default=given)
        each.name = name
        if type(each.default).__name__ in ("list", "dict", "set", "ndarray"):
            raise ValueError(f"mutable default {type(each.default)} for field {name} is not allowed: use default_factory")
        if each.default is not MISSING:
            setattr(cls, name, each.default)
        elif each is given:
            delattr(cls, name)
    return found


def _initializer(cls: type, kw_only: bool) -> object:
    everything = fields(cls)
    names = [each.name for each in everything if each.init]
    optional = {each.name: MISSING for each in everything if each.default is not MISSING or each.default_factory is not MISSING}
    for before, name in zip(names, names[1:]):
        if before in optional and name not in optional and not kw_only:
            raise TypeError(f"non-default argument {name!r} follows default argument")

    def initialize(self: object, /, *args: object, **named: object) -> None:
        given = dict(zip(names, _native.bind(f"{cls.__name__}.__init__", names, names if kw_only else (), optional, args, named)))
        for each in everything:
            value = given.get(each.name, MISSING)
            if value is not MISSING or each.name in optional:
                store = object.__setattr__ if cls._frozen else setattr
                store(self, each.name, each._start() if value is MISSING else value)
        if hasattr(cls, "__post_init__"):
            self.__post_init__()

    return initialize


def _describe(self: object) -> str:
    parts = [f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr]
    return f"{type(self).__qualname__}({', '.join(parts)})"


def _key(self: object) -> tuple:
    return tuple([getattr(self, each.name) for each in fields(self) if each.compare])


def _comparison(name: str) -> object:
    return lambda a, b: getattr(_key(a), name)(_key(b)) if type(a) is type(b) else NotImplemented


def _forbid(self: object, name: str, *value: object) -> None:
    raise FrozenInstanceError(f"cannot {'assign to' if value else 'delete'} field {name!r}")


def dataclass(cls: type = None, /, *, init: bool = True, repr: bool = True, eq: bool = True, order: bool = False,
              unsafe_hash: bool = False, frozen: bool = False, kw_only: bool = False) -> object:
    def decorate(cls: type) -> type:
        cls.__dataclass_fields__, cls._frozen = _gather(cls), frozen
        wanted = [
            (init, "__init__", _initializer(cls, kw_only)),
            (repr, "__repr__", _describe),
            (eq, "__eq__", _comparison("__eq__")),
            (eq or unsafe_hash, "__hash__", (lambda self: hash(_key(self))) if frozen or unsafe_hash else None),
            *[(order, name, _comparison(name)) for name in ("__lt__", "__le__", "__gt__", "__ge__")],
            *[(frozen, name, _forbid) for name in ("__setattr__", "__delattr__")],
        ]
        for asked, name, method in wanted:
            if asked and vars(cls).get(name) is None:
                setattr(cls, name, method)
        return cls

    return decorate if cls is None else decorate(cls)


def fields(value: object) -> tuple:
    return tuple(value.__dataclass_fields__.values())


def is_dataclass(value: object) -> bool:
    return hasattr(value, "__dataclass_fields__")


def _plain(value: object, build: object) -> object:
    if is_dataclass(value):
        return build([(each.name, _plain(getattr(value, each.name), build)) for each in fields(value)])
    if type(value) in (list, tuple):
        return type(value)([_plain(item, build) for item in value])
    if type(value) is dict:
        return {key: _plain(item, build) for key, item in value.items()}
    return _copy.deepcopy(value)


def asdict(value: object) -> dict:
    return _plain(value, dict)


def astuple(value: object) -> tuple:
    return _plain(value, lambda pairs: tuple([item for _, item in pairs]))


def replace(value: object, /, **changes: object) -> object:
    return type(value)(**({each.name: getattr(value, each.name) for each in fields(value) if each.init} | changes))
