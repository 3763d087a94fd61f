"""The kinds of object that can be saved and put back exactly. Any other kind is an obstacle."""

import random
from collections import OrderedDict, deque
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import lru_cache, partial
from types import MemberDescriptorType
from typing import Any

from wordypy.execution.copies.variables import are_same, save_variables

Undo = Callable[[], object]
# Gives a way to put the object back as it is now, if it can change, and the objects that it holds.
Saver = Callable[[Any], tuple[Undo | None, Collection[Any]]]

ATOMS = {str, int, float, complex, bool, bytes, range, object, type(None), type(...)}
# Objects of these classes, or of any made from them, never change.
CONSTANT = set(
    """builtins.getset_descriptor builtins.member_descriptor builtins.method_descriptor
    builtins.wrapper_descriptor builtins.NotImplementedType builtins.slice _abc._abc_data
    collections._tuplegetter _collections._tuplegetter datetime.date datetime.timedelta
    decimal.Decimal logging.Logger operator.attrgetter operator.itemgetter pathlib.PurePath
    pathlib._local.PurePath random.SystemRandom re.Pattern types.GenericAlias types.UnionType
    sys.version_info typing._Final numpy.bool numpy.bool_ numpy.character numpy.number
    numpy.dtype numpy.ufunc numpy._ArrayFunctionDispatcher wordypy.solver.strategy.Tree""".split()  # noqa: SIM905
)


def full_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__name__}"


@lru_cache(maxsize=1024)
def is_native(cls: type) -> bool:
    """Is it written in C, so that its objects may hold more than their attributes?"""
    is_made_by_python = cls.__flags__ & (1 << 9 | 1 << 8) == 1 << 9  # On the heap, and mutable.
    return not is_made_by_python or getattr(vars(cls).get("__new__"), "__self__", None) is cls


def is_constant(cls: type) -> bool:
    is_compiled_function = cls.__name__ == "cython_function_or_method"
    return is_compiled_function or any(full_name(base) in CONSTANT for base in cls.__mro__)


def savers_of_instance(cls: type) -> list[Saver]:
    """The savers of what an object holds besides its `__dict__`. Empty if it cannot be saved."""
    native = full_name(next(filter(is_native, cls.__mro__)))
    if native not in SAVERS or hasattr(cls, "__del__"):
        return []
    savers = [SAVERS[native]]
    for base in cls.__mro__:
        if "__slots__" in vars(base):
            slots = [each for each in vars(base).values() if type(each) is MemberDescriptorType]
            savers += [partial(_slot, slot) for slot in slots]
    return savers


def _slot(slot: MemberDescriptorType, owner: object) -> tuple[Undo, Collection[Any]]:
    def empty() -> None:
        with suppress(AttributeError):
            slot.__delete__(owner)

    try:
        value = slot.__get__(owner)
    except AttributeError:
        return empty, ()
    return partial(slot.__set__, owner, value), (value,)


def _cell(cell: Any) -> tuple[Undo, Collection[Any]]:
    try:
        value = cell.cell_contents
    except ValueError:  # The variable has no value yet.
        return partial(delattr, cell, "cell_contents"), ()
    return partial(setattr, cell, "cell_contents", value), (value,)


def _list(items: list[Any]) -> tuple[Undo, Collection[Any]]:
    saved = list.copy(items)
    return partial(list.__setitem__, items, slice(None), saved), saved


def _buffer(items: Any) -> tuple[Undo, Collection[Any]]:
    return partial(items.__setitem__, slice(None), items[:]), ()


def _deque(items: deque[Any]) -> tuple[Undo, Collection[Any]]:
    saved = list(deque.__iter__(items))

    def undo() -> None:
        deque.clear(items)
        deque.extend(items, saved)

    return undo, saved


def _mapping(kind: Any, items: Any) -> tuple[Undo, Collection[Any]]:
    if not kind.__len__(items):
        return partial(kind.clear, items), ()
    keys, values = list(kind.keys(items)), list(kind.values(items))

    def undo() -> None:
        if not (are_same(kind.keys(items), keys) and are_same(kind.values(items), values)):
            kind.clear(items)
            for key, value in zip(keys, values, strict=True):
                kind.__setitem__(items, key, value)

    return undo, keys + values


def _default_dict(items: Any) -> tuple[Undo, Collection[Any]]:
    undo, held = _mapping(dict, items)
    return undo, [*held, items.default_factory]


def _array(array: Any) -> tuple[Undo, Collection[Any]]:
    """A view's data is saved with the array that it is a view of."""
    has_data = array.flags.writeable and not hasattr(array.base, "__array_interface__")
    shape, saved = array.shape, array.copy() if has_data else None

    def undo() -> None:
        if array.shape != shape:
            array.shape = shape
        if saved is not None:
            array.setflags(write=True)
            array[...] = saved

    return undo, [array.base, *(array.ravel().tolist() if array.dtype.hasobject else ())]


def _picture(image: Any) -> tuple[Undo, Collection[Any]]:
    """Pillow keeps the pixels in `im`. Some changes to that cannot be undone, so it is replaced."""
    undo_names, saved = save_variables(vars(image), None)
    pixels = image.im.copy()

    def undo() -> None:
        undo_names()
        image.im = pixels.copy()

    return undo, [value for value in saved.values() if value is not image.im]


def _holding(*names: str) -> Saver:
    """For an object that never changes, but holds others that may."""
    return lambda value: (None, [getattr(value, name) for name in names])


_Generator: Any = random.Random.__base__
SAVERS: dict[str, Saver] = {
    **{f"builtins.{kind.__name__}": _holding() for kind in ATOMS},
    "builtins.tuple": lambda items: (None, tuple.__getitem__(items, slice(None))),
    "builtins.frozenset": lambda items: (None, list(frozenset.__iter__(items))),
    "builtins.list": _list,
    "builtins.dict": partial(_mapping, dict),
    "builtins.bytearray": _buffer,
    "builtins.cell": _cell,
    "builtins.method": _holding("__self__", "__func__"),
    "builtins.method-wrapper": _holding("__self__"),
    "builtins.builtin_function_or_method": _holding("__self__"),
    "builtins.staticmethod": _holding("__func__"),
    "builtins.classmethod": _holding("__func__"),
    "builtins.property": _holding("fget", "fset", "fdel"),
    "PIL.Image.Image": _picture,
    "array.array": _buffer,
    "collections.OrderedDict": partial(_mapping, OrderedDict),
    "collections.defaultdict": _default_dict,
    "collections.deque": _deque,
    "functools.cached_property": _holding("func"),
    "functools.partial": _holding("func", "args", "keywords"),
    "os._Environ": lambda variables: _mapping(type(variables), variables),
    "_random.Random": lambda own: (partial(_Generator.setstate, own, _Generator.getstate(own)), ()),
    "numpy.ndarray": _array,
    "numpy.random._generator.Generator": _holding("bit_generator"),
    "numpy.random.mtrand.RandomState": lambda own: (partial(own.set_state, own.get_state()), ()),
    "numpy.random._pcg64.PCG64": lambda own: (partial(setattr, own, "state", own.state), ()),
}
