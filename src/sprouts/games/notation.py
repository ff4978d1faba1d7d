"""Positions and targets, as users type them or list them in files, and as we print them."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from numbers import Integral

from sprouts import _kernel
from sprouts.errors import InputError
from sprouts.games.patterns import read_pattern
from sprouts.games.position_text import PositionText as PositionText
from sprouts.games.position_text import start_spots as start_spots
from sprouts.games.position_text import typed as typed
from sprouts.games.spelling import fault, looks_like_record, read_position
from sprouts.inputs import Cells, Entry, FileName, read_entries, shorten, tidy

_DATABASE = re.compile(r"\[(Positions\+|WinLoss)\w*(:\w+)?\]", re.IGNORECASE)


@dataclass(frozen=True)
class Target:
    """A position to work on."""

    position: str  # Canonical.
    spots: int | None  # Set when it is a starting position.
    input: str = field(default="", compare=False)  # As it was typed, with its ranges expanded.
    beside: Cells = field(default=(), compare=False)  # The rest of its row, if it is from a table.


def canonical(position: str, where: str = "") -> str:
    """The one stored spelling of a position. `where` names its source in an error."""
    return PositionText(read_position(position, where)[1])


def respelled(position: str, where: str = "") -> str:
    """A position in the kernel's own signs, with its order and its letters left as they are."""
    return read_position(position, where)[0]


def start(spots: int) -> str:
    """The canonical string of the starting position."""
    return PositionText("0" if spots == 1 else f"0*{spots}")


def position_target(position: str, where: str = "", beside: Cells = ()) -> Target:
    """A target from text that is a position even if it looks like a number."""
    stored = canonical(position, where)
    return Target(stored, start_spots(stored), position, beside)


def target_text(target: str | int) -> str:
    """A target as plain text that means the same, for a run record or a command line."""
    if not isinstance(target, str | Integral):
        # As text, the float 12.0 would be a position.
        raise InputError(f"a target is a whole number or a string, not {target!r}.")
    return typed(target) if isinstance(target, PositionText) else str(target).strip()


def parse_targets(
    targets: Iterable[str | int], check: Callable[[], None] = lambda: None
) -> list[Target]:
    """Spot counts (`12`), ranges (`1-20`) and positions (`0*2.AB|AB`), in the order given.

    Each may hold ranges in braces. `check` is called for each member, and raises to stop.
    """
    parsed = []
    for text in map(target_text, targets):
        for _, member in read_pattern(text).members():
            check()
            try:
                parsed += _parse(member)
            except InputError as error:
                if member == text:
                    raise
                raise InputError(f"in a member of {shorten(text)}, {error}") from None
    return parsed


def _parse(text: str) -> list[Target]:
    if match := re.fullmatch(r"([0-9]+)(?: ?- ?([0-9]+))?", tidy(text)):
        first, last = _spots(match, 1), _spots(match, 2 if match[2] else 1)
        if first > last:
            problem = f"the range runs backward. Write {last}-{first}"
            raise fault(match.string, match.start(2), problem)
        return [Target(start(spots), spots, str(spots)) for spots in range(first, last + 1)]
    if re.fullmatch(r"[0-9]*-[0-9-]*", text):
        raise fault(text, text.rindex("-"), "a range is two spot counts, such as 1-20")
    return [_typed_position(text)]


def _typed_position(text: str) -> Target:
    try:
        return position_target(text)
    except InputError:
        # `Path.is_file` would raise for text that is too long.
        if not os.path.isfile(text):  # noqa: PTH113
            raise
    raise InputError(
        f"{text} is a file, not a position. Give a list of positions to `sprouts solve --from`, "
        "and a game record to `sprouts analyze --game` or `sprouts draw --game`."
    )


def parse_target(target: str | int) -> Target:
    """One spot count or position."""
    parsed = parse_targets([target])
    if len(parsed) != 1:
        raise InputError(f"{target} is a range. Give one spot count or one position here.")
    return parsed[0]


def read_targets(path: FileName, check: Callable[[], None] = lambda: None) -> list[Target]:
    """The positions of a plain list, a `.spr` file or a CSV file with a `position` column.

    `check` is called for each, and raises to stop.
    """
    found: list[Target] = []
    for number, text, beside in _listed(path):
        where = f"{path}, line {number}"
        try:
            for _, member in read_pattern(text, where).members():
                check()
                found.append(position_target(member, where, beside))
        except InputError as error:
            if found or looks_like_record(text) or not re.search(r"[,;\t]|^[A-Za-z ]+$", text):
                raise
            raise InputError(f"{error}\nA CSV file needs a column headed 'position'.") from None
    if not found:
        raise InputError(f"{path} holds no positions. Put one on each line.")
    return found


def _listed(path: FileName) -> Iterator[Entry]:
    """The file's entries, without the heading and the nimbers of a database."""
    database = False
    for line in read_entries(path, "position", _first_member):
        if _DATABASE.fullmatch(line.text):
            database = True
        elif database and (row := re.fullmatch(r"(\S+)\s+[0-9]+", line.text)):
            yield Entry(line.number, row[1])
        else:
            yield line


def _first_member(text: str) -> str:
    return canonical(next(read_pattern(text).members())[1])


def _spots(match: re.Match[str], group: int) -> int:
    digits = match[group]
    if digits[0] == "0":
        problem = "a spot count is at least 1 and has no leading zero"
    elif len(digits) > 9 or int(digits) > _kernel.MAX_SPOTS:
        problem = f"the limit is {_kernel.MAX_SPOTS} spots"
    else:
        return int(digits)
    if not match[2] and re.fullmatch("0|[12]{1,40}", digits):
        problem += f". For the position with that boundary, write '{digits}.'"
    raise fault(match.string, match.start(group), problem)


def spot_counts(position: str) -> list[re.Match[str]]:
    """Each `k` of a `0*k` in a position."""
    return list(re.finditer(r"(?<=0\*)\d+", position))


def with_count(count: re.Match[str], spots: int) -> str:
    """The position in which `spot_counts` found `count`, with `spots` in its place."""
    return f"{count.string[: count.start()]}{spots}{count.string[count.end() :]}"
