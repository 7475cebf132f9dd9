"""JSON Lines: an object on each line, whose fields are the columns."""

import json
import re
from contextlib import suppress

from likewise_common.limits import MAX_ROWS
from likewise_ingest.refusal import MAX_COLUMNS, Refusal, check_count
from likewise_ingest.rows.records import Record, Sheet

opens_as_json = re.compile(r'\s*(?:\[\s*)?\{\s*"').match
_loaded = json.JSONDecoder(parse_constant=lambda _: None).decode  # pandas writes NaN for an empty cell


def read_json_lines(text: str) -> Sheet:
    """One list of objects is read too, since that is what many programs mean by rows of JSON."""
    records = []
    if text.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            records = [_record(number, value) for number, value in enumerate(_loaded(text), 1)]
    if not records:
        lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        check_count(len(lines), MAX_ROWS, "rows")
        records = [_parsed(number, line) for number, line in lines]
    check_count(len(records), MAX_ROWS, "rows")
    columns = list(dict.fromkeys(column for record in records for column in record.values))
    check_count(len(columns), MAX_COLUMNS, "columns")
    if not columns:
        raise Refusal("has no line that is a whole JSON object. Write each on one line." if records else "is empty.")
    return Sheet(columns, records, [])


def is_json_lines(opening: str) -> bool:
    """For a file whose name says nothing."""
    is_list = opening.lstrip().startswith("[")
    return bool(opens_as_json(opening)) and (is_list or not _parsed(1, opening.partition("\n")[0]).error)


def _parsed(number: int, line: str) -> Record:
    try:
        # Files that were joined have a byte-order mark where each began.
        return _record(number, _loaded(line.lstrip("\ufeff")))
    except json.JSONDecodeError as error:
        return Record(number, {}, f"It is not valid JSON: {error.msg.removesuffix(' at')} at character {error.colno}.")
    except (ValueError, RecursionError):
        return Record(number, {}, "It has a number that is too long, or is nested too deeply.")


def _record(number: int, value: object) -> Record:
    return Record(number, value) if isinstance(value, dict) else Record(number, {}, "It is not a JSON object.")
