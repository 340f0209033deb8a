"""Records the modules that a `companion` command imports."""

import subprocess
import sys


def list_imported_modules(*arguments, stdin=None):
    """Run `companion` with `arguments` in a new process, which must exit with status 0."""
    command = [sys.executable, "-X", "importtime", "-m", "companion", *arguments]
    process = subprocess.run(command, input=stdin, capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip() for line in process.stderr.splitlines()}
