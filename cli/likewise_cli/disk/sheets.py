"""Reading a sheet of answers: the user's own, or a workbook of Likewise's that someone has worked in."""

import io
import re
import zipfile
from contextlib import closing, suppress
from copy import copy
from pathlib import Path
from typing import Any

from likewise.v1.ingest_pb2 import RowsFile
from likewise_cli.console import warn
from likewise_cli.disk.contents import isolated, read_bytes
from likewise_common.errors import InvalidError, quoted
from likewise_common.exports import review
from likewise_common.exports.answers import Cells, answer_in, cells_of, is_passage, taught_by
from likewise_common.exports.review import Answer, CellRecord, ColumnRecord, Record
from likewise_common.exports.sample import digest
from likewise_common.exports.table import DOCUMENT, SOURCE

_YES, _NO = ("yes", "y", "ok", "right", "true", "x", "✓"), ("no", "n", "wrong", "false")


def record_in(file: Path) -> Record | None:
    """If it is a workbook that Likewise wrote, whatever has been done to it since."""
    import openpyxl

    with (
        suppress(OSError, KeyError, ValueError, zipfile.BadZipFile),
        file.open("rb") as data,
        closing(openpyxl.load_workbook(data, read_only=True)) as book,
    ):
        return Record.joined(str(piece) for piece, *_ in book[review.RECORD_SHEET].values if piece)
    return None


def own_sheet(file: Path) -> Record:
    return taught_by(*_rows(file), str(file))


def read_back(file: Path, record: Record) -> Record:
    """The record, with what a person has changed or confirmed since as answers, and with their verdicts on samples."""
    for document, cells in _rows(file, review.CHECK_SHEET, DOCUMENT, may_lack=True)[1]:
        column = record.columns.get(cells.get(review.CHECK_COLUMN, ""))
        word = cells.get(review.CHECK_VERDICT, "").casefold().rstrip(".")
        if word and word not in _YES + _NO:
            raise InvalidError(
                f"{file}, sheet {review.CHECK_SHEET}: {quoted(word)} for {quoted(document)} is neither yes nor no."
            )
        if word and column and document in column.cells:
            _judge(column, document, word in _YES)
            if word in _YES:
                column.answers[document] = column.cells[document].says
    header, rows = _rows(file, _table_sheet(file), DOCUMENT)
    for name, column in record.columns.items():
        names = [name, name + SOURCE] if name + SOURCE in record.header else [name]
        for document, cells in rows if name in header else ():
            if written := column.cells.get(document):
                texts = [cells.get(own, "") if own in header else None for own in names]
                _take_change(column, document, written, texts)
    return record


def _table_sheet(file: Path) -> str:
    """Its name. If that was changed, it is still the first."""
    import openpyxl

    with file.open("rb") as data, closing(openpyxl.load_workbook(data, read_only=True)) as book:
        return review.TABLE_SHEET if review.TABLE_SHEET in book.sheetnames else str(book.sheetnames[0])


def _take_change(column: ColumnRecord, document: str, written: CellRecord, texts: list[str | None]) -> None:
    edits = [
        None if text is None or digest(text) == own else text for text, own in zip(texts, written.shown, strict=True)
    ]
    if all(edit is None for edit in edits):
        return
    if written.is_example and not any(edits):  # an answer is taken back by emptying its cell
        column.answers.pop(document, None)
        written.is_example = False
        return
    value, source = edits if len(edits) > 1 else (None, edits[0])
    if len(edits) == 1 and source and not is_passage(source):
        value, source = source, None
    elif value is None and source:
        value = written.says.value
    answer = column.answers[document] = answer_in(value, source)
    _judge(column, document, _letters(answer) == _letters(written.says))


def _judge(column: ColumnRecord, document: str, is_right: bool) -> None:
    if column.sample and document in column.sample.drawn:
        column.sample.verdicts[document] = is_right and column.sample.verdicts.get(document, True)


def _letters(answer: Answer) -> str:
    return re.sub(r"\W", "", (answer.value or "") + "".join(answer.quotes))


def _rows(file: Path, sheet: str = "", names: str = "", may_lack: bool = False) -> tuple[list[str], Cells]:
    """Its headers too. `names` is the column of the documents' names, by default the first."""
    request = RowsFile(
        name=file.name,
        data=read_bytes(file),
        sheet=sheet,
        text_column=names,
        with_hidden=bool(sheet),
        names_first=not names,
    )
    with isolated() as isolation:
        try:
            found = isolation.rows(request)
        except InvalidError:
            if may_lack:
                return [], []
            raise
    for warning in () if sheet else found.warnings:
        warn(f"{file}: {warning}", "note")
    return list(found.columns), cells_of(found, str(file))


def with_users_parts(data: bytes, earlier: Path, record: Record) -> bytes:
    """A new workbook, with the columns, remarks and sheets that the user added to the earlier one."""
    import openpyxl

    old = openpyxl.load_workbook(earlier, rich_text=True)
    sheet = old[_table_sheet(earlier)]
    head = next(row for row in sheet.iter_rows() if any(cell.value == DOCUMENT for cell in row))
    names = {cell.value: cell.column for cell in head if cell.value in record.header}
    added = [
        column
        for column in sheet.iter_cols(min_row=head[0].row)
        if column[0].value not in names and any(cell.value is not None for cell in column)
    ]
    remarks = [cell for row in sheet.iter_rows() for cell in row if cell.comment]
    others = [own for own in old.worksheets if own is not sheet and own.title not in review.OWN_SHEETS]
    if not (added or remarks or others):
        return data
    new = openpyxl.load_workbook(io.BytesIO(data), rich_text=True)
    table = new[review.TABLE_SHEET]
    lines = {cell.value: cell.row for cell in table["A"]}
    places = {
        cell.column: place.column
        for cell in head
        for place in table[1]
        if cell.value in names and place.value == cell.value
    }
    places |= {column[0].column: place for place, column in enumerate(added, table.max_column + 1)}
    for cell in [*(cell for column in added for cell in column), *remarks]:
        document = sheet.cell(cell.row, names[DOCUMENT]).value
        if (cell.value is not None or cell.comment) and cell.column in places and document not in lines:
            lines[document] = table.max_row + 1  # its document has gone, but the remark stays
            table.cell(lines[document], 1, document)
        if document in lines and cell.column in places:
            target = table.cell(lines[document], places[cell.column])
            target.comment = copy(cell.comment)
            if cell.column not in names.values():
                _copy_cell(cell, target)
                table.column_dimensions[target.column_letter].width = sheet.column_dimensions[cell.column_letter].width
    table.auto_filter.ref = table.dimensions
    for own in others:
        twin = new.create_sheet(own.title)
        for cell in (cell for row in own.iter_rows() for cell in row):
            _copy_cell(cell, twin.cell(cell.row, cell.column))
        for letter, column in own.column_dimensions.items():
            twin.column_dimensions[letter].width = column.width
        for cells in own.merged_cells.ranges:
            twin.merge_cells(str(cells))
    new.save(out := io.BytesIO())
    return out.getvalue()


def _copy_cell(cell: Any, target: Any) -> None:
    target.value, target.data_type = cell.value, cell.data_type  # or a text that begins with = would become a formula
    for part in ("font", "fill", "border", "alignment", "number_format", "comment"):
        setattr(target, part, copy(getattr(cell, part)))
