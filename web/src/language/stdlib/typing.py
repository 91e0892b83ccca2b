"""Annotations are never evaluated, so these names only have to exist and to combine."""
import collections as _collections

TYPE_CHECKING = False


class _Form:
    def __init__(self, name: str, test: object = None) -> None:
        self._name, self._test = name, test

    def __getitem__(self, parameters: object) -> object:
        choices = parameters if isinstance(parameters, tuple) else (parameters,)
        if self._name in ("Union", "Optional") and all(isinstance(each, type) for each in choices):
            return _Form(self._name, choices + (type(None),) * (self._name == "Optional"))
        return _Form(self._name)

    def __or__(self, other: object) -> object:
        return Union

    __ror__ = __or__

    def __instancecheck__(self, value: object) -> bool:
        if self._test is None:
            _collections._native.refuse(f"isinstance cannot test for typing.{self._name} here.")
        return isinstance(value, self._test)

    def __repr__(self) -> str:
        _collections._native.refuse("The playground cannot print a type of the typing module.")


List, Dict, Tuple = _Form("List", list), _Form("Dict", dict), _Form("Tuple", tuple)
Set, FrozenSet, Type = _Form("Set", set), _Form("FrozenSet", frozenset), _Form("Type", type)
Callable, Iterable = _Form("Callable", _collections.abc.Callable), _Form("Iterable", _collections.abc.Iterable)
Iterator, Sequence = _Form("Iterator", _collections.abc.Iterator), _Form("Sequence", _collections.abc.Sequence)
Any, Union, Optional, Literal, Final, ClassVar = map(_Form, "Any Union Optional Literal Final ClassVar".split())
Mapping, Generator, Deque, DefaultDict, Self = map(_Form, "Mapping Generator Deque DefaultDict Self".split())
Collection, Hashable, NoReturn, TypeAlias = map(_Form, "Collection Hashable NoReturn TypeAlias".split())


def TypeVar(name: str, *constraints: object, **options: object) -> _Form:
    return _Form(name)


class Generic:
    def __class_getitem__(cls, parameters: object) -> type:
        return cls


class Protocol(Generic):
    pass


class NamedTuple(_collections._Record):
    def __init_subclass__(cls) -> None:
        if NamedTuple in cls.__bases__:
            names = list(vars(cls).get("__annotated__", ()))
            cls._declare(names, {name: vars(cls)[name] for name in names if name in vars(cls)})


def cast(kind: object, value: object) -> object:
    return value


def overload(function: object) -> object:
    return function


final = overload
