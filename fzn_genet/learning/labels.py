"""Known objective values, from a table as a spreadsheet saves it."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from unicodedata import normalize

from fzn_genet.core.errors import GenetError

NAME_HEADINGS = ("instance", "data", "file", "name")
VALUE_HEADINGS = ("objective", "optimum", "best", "value")
BLANKS = ("", "-", "na", "n/a", "#n/a", "null", "none", "nan")
# An objective is whole, so a mark before three digits groups thousands, unless they could be the zeros of a fraction.
WHOLE = re.compile(r"([+-]?)(\d+|[1-9]\d{0,2}([,. '\u2019])\d{3}(?:\3\d{3})*)(?:[.,]0+)?")
AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]000")


def read_labels(path: Path, files: Sequence[Path]) -> dict[Path, int]:
    """A row names a file by any tail of its path, with or without the suffix. Rows for other files are left out."""
    named: dict[tuple[str, ...], list[Path]] = defaultdict(list)
    for file in files:
        parts = parts_of(str(file.resolve()))
        for first in range(len(parts)):
            named[parts[first:]].append(file)
    labels: dict[Path, int] = {}
    for line, name, text in entries(path):
        matches = named.get(parts_of(name), [])
        if not matches or text.lower() in BLANKS:
            continue
        if len(matches) > 1:
            raise GenetError(f"{path}:{line}: '{name}' fits both {matches[0]} and {matches[1]}; add its folder")
        value = whole_number(text, f"{path}:{line}")
        if labels.setdefault(matches[0], value) != value:
            raise GenetError(f"{path}:{line}: '{name}' already has the objective {labels[matches[0]]}")
    if not labels:
        raise GenetError(f"{path}: no row gives an objective for any of the data files")
    return labels


def parts_of(name: str) -> tuple[str, ...]:
    bare = re.sub(r"\.(dzn|json)$", "", normalize("NFC", name).casefold())
    return tuple(part for part in re.split(r"[/\\]", bare) if part not in ("", "."))


def entries(path: Path) -> Iterator[tuple[int, str, str]]:
    """The line, the instance and the objective of each row below the headings. Those also show the delimiter."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
        for delimiter in ",;\t|":
            reader, columns = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), None
            for row in reader:
                cells = [" ".join(cell.split()) for cell in row]
                if not columns:
                    columns, width = find_columns(cells), len(cells)
                elif any(cells[width:]):
                    raise GenetError(f"{path}:{reader.line_num}: this row has more cells than the headings")
                elif len(cells) > max(columns):
                    yield reader.line_num, cells[columns[0]], cells[columns[1]]
            if columns:
                return
    except UnicodeError:
        raise GenetError(f"{path}: this is not UTF-8 text; save it as 'CSV UTF-8'") from None
    except csv.Error as error:
        raise GenetError(f"{path}: {error}") from None
    raise GenetError(f"{path}: no row has the headings 'instance' and 'objective'")


def find_columns(cells: list[str]) -> tuple[int, int] | None:
    headings = [cell.lower() for cell in cells]
    names, values = ([headings.index(h) for h in known if h in headings] for known in (NAME_HEADINGS, VALUE_HEADINGS))
    return (names[0], values[0]) if names and values else None


def whole_number(text: str, place: str) -> int:
    plain = text.replace("\u2212", "-")
    if AMBIGUOUS.fullmatch(plain):
        raise GenetError(f"{place}: '{text}' could be in units or in thousands; write it with digits alone")
    if not (match := WHOLE.fullmatch(plain)):
        raise GenetError(f"{place}: the objective '{text}' is not a whole number")
    return int(match[1] + re.sub(r"\D", "", match[2]))
