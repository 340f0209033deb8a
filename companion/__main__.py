"""The entry point of `python -m companion`, for when the script is not on PATH."""

from companion.cli import main

main(prog_name="companion")
