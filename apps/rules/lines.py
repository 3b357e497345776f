"""Answering a file of records line by line, for the commands that need no database."""

import codecs
import io
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TextIO

from apps.rules.records import InvalidRecord

LONGEST_LINE = 1_000_000  # characters; a record has a few thousand


def answer_each(path: str, answer: Callable[[object], dict[str, Any]]) -> int:
    """Print `answer(json)` for each line that is not blank, at once. `-` is standard input.

    Returns the exit status: 1 if a line was no record (`answer` may raise InvalidRecord), 2 if the file
    cannot be read.
    """
    status = 0
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as stream:
            for line in _lines(_as_text(stream)):
                try:
                    reply = answer(_parse(line))
                except InvalidRecord as error:
                    reply, status = {"status": "invalid", "reason": str(error)}, 1
                print(json.dumps(reply), flush=True)
    except BrokenPipeError:
        # The reader has had enough, as `head` does; keep Python's last flush quiet too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"paizhuo: cannot read {path}: {error.strerror}", file=sys.stderr)
        return 2
    return status


def _as_text(stream: Any) -> TextIO:
    # PowerShell's `>` and Notepad's "Unicode" write UTF-16.
    wide = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    return io.TextIOWrapper(stream, encoding="utf-16" if wide else "utf-8", errors="replace")


def _lines(text: TextIO) -> Iterator[str | None]:
    """None stands for a line that is too long, which is skipped without being held."""
    while line := text.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE and not line.endswith("\n"):
            while line and not line.endswith("\n"):
                line = text.readline(LONGEST_LINE)
            yield None
        elif line := line.lstrip("\ufeff").strip():  # files joined with `cat` have a BOM on later lines
            yield line


def _parse(line: str | None) -> object:
    if line is None:
        raise InvalidRecord(f"the line is longer than {LONGEST_LINE} characters")
    try:
        return json.loads(line)
    except RecursionError:
        raise InvalidRecord("not a record: nested too deeply") from None
    except ValueError as error:
        raise InvalidRecord(f"not JSON (a record stands on one line): {error}") from None
