"""The language's finite types, and containers that iterate in their type's order and report their changes."""

import itertools
import types
import typing
from collections import abc
from enum import Enum


class BadInput(BaseException):
    """The checker must refuse this model. Not an `Exception`, which would be an error in a step."""


class Resized(BadInput):
    """Where only a run can tell that a loop resizes its container, the checker reports an error instead."""


class OutsideType(Exception):
    pass


def rank(value):
    """A sort key for the order in which sets and dicts iterate."""
    if value is None:
        return (0,)
    if isinstance(value, Enum):
        return (1, list(type(value)).index(value))
    if isinstance(value, tuple):
        return (1, tuple(map(rank, value)))
    return (1, value)


def unresized(container, items):
    size = len(container)
    for item in items:
        yield item
        if len(container) != size:
            raise Resized("a container is resized while it is iterated")


def reporting(*mutators):
    """Makes a container class tell the fields that hold it of each change."""

    def wrap(method):
        def changing(self, *args, **kwargs):
            result = method(self, *args, **kwargs)
            for field in tuple(self.holders):
                field.changed()
            return result

        return changing

    def decorate(cls):
        cls.holders = ()
        for name in mutators:
            setattr(cls, name, wrap(getattr(cls, name)))
        return cls

    return decorate


@reporting("append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse")
@reporting("__setitem__", "__delitem__", "__iadd__", "__imul__")
class List(list):
    def __iter__(self):
        return unresized(self, list.__iter__(self))

    def __reversed__(self):
        return unresized(self, list.__reversed__(self))


@reporting("add", "discard", "remove", "clear", "update", "__ior__", "__iand__", "__isub__", "__ixor__")
@reporting("difference_update", "intersection_update", "symmetric_difference_update")
class Set(set):
    def __iter__(self):
        return unresized(self, sorted(set.__iter__(self), key=rank))


class Keys(abc.KeysView):
    def __reversed__(self):
        return reversed(list(self))


class Values(abc.ValuesView):
    __reversed__ = Keys.__reversed__


class Items(abc.ItemsView):
    __reversed__ = Keys.__reversed__


@reporting("pop", "clear", "update", "setdefault", "__setitem__", "__delitem__", "__ior__")
class Dict(dict):
    def __iter__(self):
        return unresized(self, sorted(dict.keys(self), key=rank))

    __reversed__ = Keys.__reversed__

    def keys(self):
        return Keys(self)

    def values(self):
        return Values(self)

    def items(self):
        return Items(self)


CONTAINERS = {list: List, set: Set, dict: Dict}


def own(value):
    """Turns a container that an expression has just made into one of ours."""
    ours = CONTAINERS.get(type(value))
    return value if ours is None else ours(value)


def containers_in(value):
    if isinstance(value, list | set | dict):
        yield value
    if isinstance(value, list | dict):
        for item in dict.values(value) if isinstance(value, dict) else value:
            yield from containers_in(item)


# Each type freezes a live value into a hashable one (or raises OutsideType), thaws it again, lists every frozen
# value, and gives a frozen value's JSON.


class Scalar:
    def __init__(self, python_type, members):
        self.python_type, self.members = python_type, members

    def freeze(self, value):
        if not isinstance(value, self.python_type) or value not in self.members:
            raise OutsideType(f"{value!r} is not in {self.members}")
        return int(value) if self.python_type is int else value

    def thaw(self, frozen):
        return frozen

    def every(self):
        return self.members

    def json(self, frozen):
        return frozen.name if isinstance(frozen, Enum) else frozen


class Maybe:
    def __init__(self, inner):
        self.inner = inner

    def freeze(self, value):
        return None if value is None else self.inner.freeze(value)

    def thaw(self, frozen):
        return None if frozen is None else self.inner.thaw(frozen)

    def every(self):
        return [None, *self.inner.every()]

    def json(self, frozen):
        return None if frozen is None else self.inner.json(frozen)


class Record:
    def __init__(self, cls, parts):
        self.cls, self.parts = cls, parts

    def freeze(self, value):
        if not isinstance(value, self.cls):
            raise OutsideType(f"{value!r} is not a {self.cls.__name__}")
        return self.cls(*(part.freeze(item) for part, item in zip(self.parts, value, strict=True)))

    def thaw(self, frozen):
        return frozen

    def every(self):
        return [self.cls(*items) for items in itertools.product(*(part.every() for part in self.parts))]

    def json(self, frozen):
        return {name: part.json(item) for name, part, item in zip(self.cls._fields, self.parts, frozen, strict=True)}


class ListOf:
    def __init__(self, item, lengths):
        self.item, self.lengths = item, lengths

    def freeze(self, value):
        if not isinstance(value, list) or len(value) not in self.lengths:
            raise OutsideType(f"{value!r} is not a list with a length in {self.lengths}")
        return tuple(map(self.item.freeze, value))

    def thaw(self, frozen):
        return List(map(self.item.thaw, frozen))

    def every(self):
        return [items for length in self.lengths for items in itertools.product(self.item.every(), repeat=length)]

    def json(self, frozen):
        return [self.item.json(item) for item in frozen]


class SetOf:
    def __init__(self, item):
        self.item = item

    def freeze(self, value):
        if not isinstance(value, set):
            raise OutsideType(f"{value!r} is not a set")
        return tuple(map(self.item.freeze, value))

    def thaw(self, frozen):
        return Set(frozen)

    def every(self):
        items = list(self.item.every())
        return [subset for size in range(len(items) + 1) for subset in itertools.combinations(items, size)]

    json = ListOf.json


class DictOf:
    def __init__(self, key, value):
        self.key, self.value = key, value

    def freeze(self, value):
        if not isinstance(value, dict):
            raise OutsideType(f"{value!r} is not a dict")
        return tuple((self.key.freeze(key), self.value.freeze(value[key])) for key in value)

    def thaw(self, frozen):
        return Dict((key, self.value.thaw(value)) for key, value in frozen)

    def every(self):
        return [
            tuple(zip(keys, values, strict=True))
            for keys in SetOf(self.key).every()
            for values in itertools.product(self.value.every(), repeat=len(keys))
        ]

    def json(self, frozen):
        return [[self.key.json(key), self.value.json(value)] for key, value in frozen]


def finite_type(annotation, namespace):
    """The type that an annotation names. `namespace` resolves annotations that are still text."""
    if isinstance(annotation, typing.ForwardRef):
        annotation = annotation.__forward_arg__
    if isinstance(annotation, str):
        return finite_type(eval(annotation, namespace), namespace)
    origin, args = typing.get_origin(annotation), typing.get_args(annotation)
    if annotation is bool:
        return Scalar(bool, (False, True))
    if origin is typing.Annotated and args[0] is int:
        return Scalar(int, args[1])
    if origin is typing.Annotated and typing.get_origin(args[0]) is list:
        lengths = args[1] if isinstance(args[1], range) else range(args[1], args[1] + 1)
        return ListOf(finite_type(typing.get_args(args[0])[0], namespace), lengths)
    if origin in (typing.Union, types.UnionType) and len(args) == 2 and type(None) in args:
        return Maybe(finite_type(args[args[0] is type(None)], namespace))
    if origin is set:
        return SetOf(finite_type(args[0], namespace))
    if origin is dict:
        return DictOf(finite_type(args[0], namespace), finite_type(args[1], namespace))
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return Scalar(annotation, tuple(annotation))
    if isinstance(annotation, type) and issubclass(annotation, tuple) and annotation is not tuple:
        home = namespace["__modules__"][annotation.__module__]
        return Record(annotation, [finite_type(part, home) for part in annotation.__annotations__.values()])
    raise BadInput(f"{annotation} is not a finite type")
