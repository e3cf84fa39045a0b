"""Values as JSON. Cases and outputs cross between processes this way, so nothing is unpickled."""

import math
import reprlib
from binascii import a2b_base64, b2a_base64
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real
from typing import Any

import numpy as np

from rlcourse.mdp import MDP, Transition

MAX_ITEMS = 500_000
MAX_DEPTH = 20
_SCALARS = {type(None), bool, float}
_TRUTH_VALUES, _WHOLE_NUMBERS = (bool, np.bool_), (int, np.integer)
_SEQUENCES, _CONTAINERS = (list, range, deque), (list, dict)
_LARGE = 2**62  # a whole number from here on becomes a float, so that it fits in an array


@dataclass(frozen=True)
class Opaque:
    """Stands for something that is not plain data."""

    description: str

    def __repr__(self) -> str:
        return self.description


class _TooLarge(Exception):
    pass


def _nearest_float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return np.inf if number > 0 else -np.inf


@cache
def _name_of(dtype: np.dtype) -> str:
    return dtype.name  # which NumPy is slow to work out


def encode(value: Any, packed: bool = False) -> Any:
    """Turn a value into what `json` can write. A value past the limits becomes Opaque.

    With `packed`, an array of floats is written as its bytes. That is many times quicker than as
    decimals, but is only for passing between processes, and never for a file.
    """
    room = MAX_ITEMS

    def spend(items: int) -> None:
        nonlocal room
        room -= items
        if room < 0:
            raise _TooLarge

    def each(values: Any, depth: int) -> list:
        spend(len(values))
        if depth > MAX_DEPTH:
            raise _TooLarge
        return [
            item
            if (kind := type(item)) in _SCALARS or (kind is int and -_LARGE < item < _LARGE)
            else one(item, depth + 1)
            for item in values
        ]

    def one(value: Any, depth: int) -> Any:
        if isinstance(value, tuple):
            return {"transition" if isinstance(value, Transition) else "tuple": each(value, depth)}
        if isinstance(value, float):
            return float(value)
        if isinstance(value, _TRUTH_VALUES):
            return bool(value)
        if isinstance(value, _WHOLE_NUMBERS):
            return number if -_LARGE < (number := int(value)) < _LARGE else _nearest_float(number)
        if value is None:
            return None
        if isinstance(value, str):
            spend(len(value))
            return str(value)
        if isinstance(value, _SEQUENCES):
            return each(value, depth)
        if isinstance(value, np.ndarray):
            if value.ndim == 0:
                return each([value.item()], depth)[0]
            spend(value.size)
            if value.dtype.kind not in "biuf":
                return each(value.tolist(), depth)
            if value.dtype == np.longdouble:  # Python has no such number, and Windows no such type
                value = value.astype(float)
            if packed and value.dtype.kind == "f":
                content = b2a_base64(np.asarray(value).tobytes(), newline=False).decode()
                return {"packed": [value.dtype.str, list(value.shape), content]}
            flat = np.asarray(value).ravel().tolist()
            return {"array": [_name_of(value.dtype), list(value.shape), flat]}
        if isinstance(value, Real):
            return one(int(value), depth) if isinstance(value, Integral) else _nearest_float(value)
        if isinstance(value, Mapping):
            return {"dict": [each(list(value), depth), each(list(value.values()), depth)]}
        if isinstance(value, set | frozenset):
            return {"set": each(sorted(value, key=repr), depth)}
        if isinstance(value, MDP):
            return {
                "mdp": each((value.P, value.R, value.gamma, value.terminal, value.start), depth)
            }
        if hasattr(value, "tolist") and isinstance(getattr(value, "shape", None), tuple):
            if math.prod(value.shape) > room:
                raise _TooLarge
            # A tensor of PyTorch or JAX, say. `np.asarray` would refuse one that has a gradient.
            return one(np.array(value.tolist()).reshape(tuple(value.shape)), depth)
        return {"opaque": value.description if isinstance(value, Opaque) else reprlib.repr(value)}

    try:
        return one(value, 0)
    except _TooLarge:
        return {"opaque": f"a {type(value).__name__} that is far too large or too deeply nested"}


def decode(data: Any) -> Any:
    """Rebuild a fresh copy of an encoded value."""
    if isinstance(data, list):
        return [decode(item) if isinstance(item, _CONTAINERS) else item for item in data]
    if not isinstance(data, dict):
        return data
    ((kind, content),) = data.items()
    match kind:
        case "array":
            dtype, shape, flat = content
            if np.dtype(dtype).kind not in "biuf":
                raise ValueError(f"{dtype} is not a numeric type")
            return np.array(flat, dtype=dtype).reshape(shape)
        case "packed":
            dtype, shape, text = content
            if np.dtype(dtype).kind != "f":
                raise ValueError(f"{dtype} is not a type of float")
            return np.frombuffer(bytearray(a2b_base64(text)), dtype).reshape(shape)
        case "tuple":
            return tuple(decode(content))
        case "transition":
            return Transition(*decode(content))
        case "dict":
            return dict(zip(*decode(content)))
        case "set":
            return set(decode(content))
        case "mdp":
            return MDP(*decode(content))
    return Opaque(str(content))
