"""memaudit sql"""

import sys

import click

from .querying import Output, Source, prepare, query_options


@click.command()
@click.argument("query")
@query_options
def sql(source: Source, query: str, parameters: dict[str, str], output: Output) -> None:
    """Run one read-only SELECT over the views. With - for QUERY, it is read from stdin.

    \b
    memaudit sql "SELECT provenance, count(*) FROM memories GROUP BY ALL"
    memaudit sql "FROM findings" -w ~/.claude --format json
    memaudit sql 'FROM quotes WHERE speaker = $who' --param who=Noor -o noor.parquet
    """
    prepare(source)
    output.put(source.run_query(sys.stdin.read() if query == "-" else query, parameters), "Query result")
