"""Games as records and as tables, through the command's export."""

import io
import json
import operator
import sys
from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict, Unpack, overload

from ._arguments import DecodingOptions, Path, check_names, each, flags
from ._process import CHUNK_SIZE
from ._reading import Readable, Reader

if TYPE_CHECKING:
    import pyarrow


class Record(TypedDict):
    """A game. The lists have an item for each ply, which is one side's move."""

    number: int
    tags: dict[str, str]
    fen: str | None
    result: str | None
    moves: list[str]
    uci: list[str]
    clocks: list[float | None]
    evals: list[int | None]
    mates: list[int | None]
    error: NotRequired[str]


class Filters(DecodingOptions, total=False):
    player: str | Iterable[str] | None
    white: str | None
    black: str | None
    min_elo: int | None
    max_elo: int | None
    speed: str | Iterable[str] | None
    tag: str | Iterable[str] | None
    position: str | Iterable[str] | None
    pieces: str | Iterable[str] | None
    material: str | Iterable[str] | None
    games: int | str | Iterable[int] | None
    unique: bool
    sample: float | None
    seed: int | None
    invert: bool
    limit: int | None
    encoding: str | None


@overload
def games(
    path: Path | Readable, *, columns: None = None, **filters: Unpack[Filters]
) -> Generator[Record, None, None]: ...


@overload
def games(
    path: Path | Readable, *, columns: str | Iterable[str], **filters: Unpack[Filters]
) -> Generator[dict[str, Any], None, None]: ...


def games(
    path: Path | Readable, *, columns: str | Iterable[str] | None = None, **filters: Unpack[Filters]
) -> Generator[Record | dict[str, Any], None, None]:
    """Yield a dict for each game that passes every filter, such as player="Player A" or min_elo=2000.

    The file is an archive, PGN or packed PGN. The filters and columns are those of `ccompress export`.
    A list stands for a repeated flag, and `games` may be a number, a range or a list of numbers. Each dict
    is a Record, unless `columns` names other fields; fewer are quicker.

    The file is opened for the first game, and closed with the generator.
    """
    return _records(path, _export("games", "jsonl", columns, filters))


def _records(path: Path | Readable, arguments: list[str]) -> Generator[Any, None, None]:
    decode = json.JSONDecoder().raw_decode
    with io.BufferedReader(Reader(path, arguments), CHUNK_SIZE) as lines:
        for line in lines:
            yield decode(line.decode())[0]


def read_table(
    path: Path | Readable, *, columns: str | Iterable[str] | None = None, **filters: Unpack[Filters]
) -> "pyarrow.Table":
    """Return the games that `games` would yield, with the columns of a Parquet export. It needs pyarrow."""
    arguments = _export("read_table", "parquet", columns, filters)
    try:
        import pyarrow.parquet
    except ModuleNotFoundError as error:
        error.add_note("ccompress.read_table needs pyarrow; ccompress.games does not")
        raise
    with Reader(path, arguments) as output:
        parquet = output.readall()
    return pyarrow.parquet.ParquetFile(pyarrow.BufferReader(parquet)).read()


def _export(function: str, format: str, columns: str | Iterable[str] | None, filters: Filters) -> list[str]:
    check_names(function, filters, Filters.__annotations__)
    options = {**filters, "format": format, "games": _number_list(filters.get("games"))}
    # An empty list of these has to be refused, where an empty list of tests rightly passes every game.
    for name, values in ("columns", columns), ("speed", filters.get("speed")):
        options[name] = None if values is None else ",".join(map(str, each(values)))
    return ["export", *flags(options)]


def _number_list(numbers: int | str | Iterable[int] | None) -> str | None:
    if numbers is None or isinstance(numbers, str):
        return numbers
    if isinstance(numbers, range) and numbers and numbers.step == 1:
        return f"{numbers[0]}-{numbers[-1]}"
    if not isinstance(numbers, Iterable):
        numbers = [numbers]
    no_game = str(sys.maxsize)
    return ",".join(str(operator.index(number)) for number in numbers) or no_game
