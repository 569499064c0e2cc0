"""Excel and OpenDocument workbooks. A sheet is read as the CSV file that it would be saved as."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from labelgrove.errors import DataError
from labelgrove.ingest.formats.delimited import read_lines
from labelgrove.ingest.names import listing, match_names, shorten
from labelgrove.ingest.options import ReadOptions
from labelgrove.ingest.sheet import Sheet


def read(
    path: Path, options: ReadOptions, wanted: Sequence[str], batch_rows: int | None, keep_blanks: bool = False
) -> Iterator[Sheet]:
    # The library cannot find the merged cells of an OpenDocument file.
    merged = path.suffix.lower() != ".ods"
    try:
        with CalamineWorkbook.from_path(path) as book:
            sheet = _choose_sheet(path, book, options.sheet, merged)
            rows, (top, left) = sheet.to_python(), sheet.start
            ranges = sheet.merged_cell_ranges if merged else []
    except (CalamineError, OSError) as error:
        raise DataError(f"{path} cannot be read as a workbook: {error}. Save it again.") from None
    # Cells that are merged down a column show their value in each of the rows.
    for (first, column), (last, _) in ranges:
        if first >= top and 0 <= column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    texts = (",".join(_field(cell, options.decimal or ".") for cell in row) + "\n" for row in rows)
    as_csv = replace(options, separator=",", quote='"')
    for part in read_lines(path, enumerate(texts, top + 1), as_csv, wanted, batch_rows, keep_blanks):
        yield replace(part, unit="row")


def _choose_sheet(path: Path, book: Any, name: str | None, merged: bool) -> Any:
    if name and (found := match_names([name], book.sheet_names)):
        names = [found[name]]
    else:
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    loaded = [book.get_sheet_by_name(each, load_merged_cells=merged) for each in names]
    filled = [sheet for sheet in loaded if sheet.start is not None]
    if not filled:
        raise DataError(f"{path} is empty.")
    if len(filled) == 1:
        return filled[0]
    # A sheet of notes is one column wide, or only a row or two high.
    tables = [sheet for sheet in filled if sheet.width > 1 and sheet.height > 2]
    sheets = listing([sheet.name for sheet in filled])
    if len(tables) != 1:
        raise DataError(f"{path} has the sheets {sheets}. Set `sheet` to the one with the rows.")
    warnings.warn(f"{path}: of the sheets {sheets}, only {shorten(tables[0].name)} was read.", stacklevel=2)
    return tables[0]


def _field(cell: object, decimal: str) -> str:
    text = str(cell).removesuffix(".0").replace(".", decimal) if isinstance(cell, float) else str(cell)
    return '"' + text.replace('"', '""') + '"'
