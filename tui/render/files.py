"""A query's result as the bytes of a file."""

import io

from rich.console import Console

from ...audit import Table
from .tables import TEXT_FORMATS, rich_table

PAGE_WIDTH = 160

FORMATS_BY_SUFFIX = {
    ".txt": "table",
    ".json": "json",
    ".csv": "csv",
    ".md": "markdown",
    ".parquet": "parquet",
    ".html": "html",
}


def file_content(table: Table, form: str, title: str) -> bytes:
    if form == "parquet":
        from .parquet import parquet_bytes  # Arrow and Jinja are slow to import

        return parquet_bytes(table)
    if form == "html":
        from .html.page import table_page

        return table_page(table, title).encode()
    if form == "table":
        page = io.StringIO()
        Console(file=page, width=PAGE_WIDTH, color_system=None).print(rich_table(table))
        return page.getvalue().encode()
    return TEXT_FORMATS[form](table).encode()
