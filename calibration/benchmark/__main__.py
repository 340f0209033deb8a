import os
import platform

import click
import cv2

from calibration.benchmark import (
    cameras,
    club_night,
    commands,
    concurrent_load,
    history,
    http_calls,
    memory,
    ocr,
    page,
    reader,
)
from calibration.benchmark.report import ReportRow, format_markdown_table

# Each module has a `run_benchmarks` function, and its docstring is the heading of its table.
PART_MODULES = frozendict(
    reader=reader,
    ocr=ocr,
    commands=commands,
    calls=http_calls,
    page=page,
    crowd=concurrent_load,
    club=club_night,
    cameras=cameras,
    history=history,
    memory=memory,
)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PART_MODULES)))
def main(parts: tuple[str, ...]) -> None:
    """Print a Markdown table for each of PARTS, or for all parts. Run it on an idle machine.

    Times are medians. The exit status is 1 if any result was incorrect. A missed target is
    reported, and does not change the exit status.
    """
    click.echo(
        f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()}, OpenCV {cv2.__version__}"
    )
    all_rows: list[ReportRow] = []
    for module in (PART_MODULES[name] for name in parts or PART_MODULES):
        rows = list(module.run_benchmarks())
        click.echo(f"\n{module.__doc__}\n\n{format_markdown_table(rows)}")
        all_rows += rows
    statuses = [row.status for row in all_rows if row.target]
    incorrect_count = sum(not row.is_correct for row in all_rows)
    click.echo(
        f"\nTargets met: {statuses.count('met')} of {len(statuses)}. "
        f"Wrong answers: {incorrect_count}."
    )
    raise SystemExit(incorrect_count > 0)


main()
