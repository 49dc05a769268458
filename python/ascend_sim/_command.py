"""Finds the command `ascend-sim`, starts it and reads its report."""

import functools
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from importlib import metadata
from pathlib import Path
from typing import IO, Any

#: Is given the rest of a line that asks a question, and the command's output and input.
Answerer = Callable[[bytes, IO[bytes], IO[bytes]], None]


class CommandError(RuntimeError):
    """The command is missing, or could not do what it was asked."""


@functools.cache
def _installed() -> str | None:
    try:
        files = metadata.files("ascend-sim") or []
    except metadata.PackageNotFoundError:
        files = []
    paths = (Path(str(file.locate())) for file in files if file.name in ("ascend-sim", "ascend-sim.exe"))
    return next((str(path) for path in paths if path.is_file()), shutil.which("ascend-sim"))


def report(arguments: Sequence[str], scenario: str, answer: Answerer | None = None) -> dict[str, Any]:
    """Runs a subcommand on a scenario, and gives its JSON."""
    program = os.environ.get("ASCEND_SIM") or _installed()
    if program is None:
        raise CommandError("ascend-sim is not installed; install this package with pip, or set ASCEND_SIM")
    line = [program, *arguments, "--json", "--lang=en", "--", scenario]
    with tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors)
        except OSError as error:
            raise CommandError(f"cannot start {program}: {error}") from error
        with process:
            try:
                printed = _converse(process, answer)
            except BaseException:
                process.kill()
                raise
        errors.seek(0)
        complaint = errors.read().decode(errors="replace").strip()
    try:
        parsed: dict[str, Any] = json.loads(printed)
    except ValueError:
        raise CommandError(complaint or f"ascend-sim ended with status {process.returncode}") from None
    # A verdict has its own exit status. Any other says that a file could not be written.
    if process.returncode > 1 and parsed["status"] in ("pass", "fail"):
        raise CommandError(complaint)
    return parsed


def _converse(process: "subprocess.Popen[bytes]", answer: Answerer | None) -> bytes:
    """Answers the command's questions, and gives what it prints after them."""
    assert process.stdout and process.stdin
    while (line := process.stdout.readline()).startswith(b"?") and answer:
        answer(line[1:], process.stdout, process.stdin)
    return line + process.stdout.read()
