"""Which column holds the text, and which the ids."""

import re
from collections.abc import Sequence

from likewise_common.errors import quoted
from likewise_ingest.rows.records import Sheet, key

_SAMPLE_ROWS = 500
_LISTED = 20
# In scripts that have no spaces, about two characters make a word.
_WORD = re.compile(r"[\u0e00-\u0eff]{1,5}|[\u3040-\u9fff]{1,2}|(?<!\S)\W?[^\W\d]\S*")
_ENDS_SENTENCE = re.compile(r"[.!?。！？…।؟](?:[\"'”’)]*$|\s)")
_ABBREVIATION = re.compile(r"\b[A-Z][A-Za-z]{0,3}\.")  # as in names of people and firms
_ID = re.compile(r"(?:.*[ _-])?(?i:id)|.*[a-z]I[dD]")


def named(name: str, columns: Sequence[str]) -> str | None:
    return name if name in columns else next((column for column in columns if key(column) == key(name)), None)


def prose_columns(sheet: Sheet) -> list[str]:
    sample = sheet.records[:: len(sheet.records) // _SAMPLE_ROWS + 1]

    def has_prose(column: str) -> bool:
        values = (record.values.get(column) for record in sample)
        cells = [value.strip() for value in values if isinstance(value, str) and value.strip()]
        return 3 * sum(map(is_prose, cells)) > len(cells)

    return sheet.columns if len(sheet.columns) == 1 else list(filter(has_prose, sheet.columns))


def id_column(sheet: Sheet, text_column: str) -> str | None:
    """One that is called `id`, or else the first that is called like `review_id` and tells all rows apart."""
    others = [column for column in sheet.columns if column != text_column]
    rows = [record.values for record in sheet.records if not record.error]
    telling = (own for own in others if _ID.fullmatch(own) and len({str(row.get(own)) for row in rows}) == len(rows))
    return named("id", others) or next(telling, None)


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(quoted(name, 40) for name in names[:_LISTED]) + more


def is_prose(cell: str) -> bool:
    words = len(_WORD.findall(cell[:500]))
    is_ended = _ENDS_SENTENCE.search(_ABBREVIATION.sub("", cell[:500]))
    return words >= (2 if is_ended else 8 if cell.istitle() else 5)
