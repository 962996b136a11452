"""From Python's arguments to the command's."""

import os
from collections.abc import Iterable, Mapping
from typing import TypeAlias, TypedDict, TypeGuard

Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]


class DecodingOptions(TypedDict, total=False):
    engine: Path | Iterable[Path] | None
    model: Path | Iterable[Path] | None
    threads: int | None
    max_output: int | str | None


def is_path(value: object) -> TypeGuard[Path]:
    return isinstance(value, str | bytes | os.PathLike)


def check_names(function: str, given: Iterable[str], known: Iterable[str]) -> None:
    if unknown := set(given).difference(known):
        raise TypeError(f"{function}() got an unexpected keyword argument {min(unknown)!r}")


def flags(options: Mapping[str, object]) -> list[str]:
    """Give a flag for each value. Joined to its name, no value can be taken for another flag."""
    return [
        f"--{name.replace('_', '-')}={os.fsdecode(value) if is_path(value) else value}"
        for name, values in options.items()
        if values is not None
        for value in each(values)
    ]


def each(values: object) -> Iterable[object]:
    return values if isinstance(values, Iterable) and not is_path(values) else [values]
