"""Options as flags that can be pasted into the user's shell, in messages and in whole commands."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pcafa.support.messages import InPython, Message, Option, worded

REPEATED = ("na",)  # these take one value at a time. Other lists have commas
POSIX, CMD, POWERSHELL = "posix", "cmd", "powershell"
PLAIN_ON_WINDOWS = re.compile(r"[\w./:\\-]+")


def shell() -> str:
    """On Windows, Git Bash sets MSYSTEM, and cmd sets PROMPT."""
    if sys.platform != "win32" or "MSYSTEM" in os.environ:
        return POSIX
    return CMD if "PROMPT" in os.environ else POWERSHELL


def quote(word: str) -> str:
    if shell() == POSIX:
        return shlex.quote(word)
    if PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    if shell() == POWERSHELL and re.search("[$`\u201c-\u201e]", word):  # special in double quotes
        return "'" + re.sub("(['\u2018-\u201b])", r"\1\1", word) + "'"
    # Both shells read double quotes, so it does no harm to take one for the other.
    return '"' + word.replace('"', '""') + '"'


def as_flag(part: Option | InPython) -> str:
    if isinstance(part, InPython):
        return ""
    flag = f"--{part.name.replace('_', '-')}"
    value = part.value
    if value is None:
        return flag
    if isinstance(value, bool):
        texts = ["yes" if value else "no"]
    elif not isinstance(value, list):
        texts = [str(value)]
    elif part.name in REPEATED:
        texts = value
    else:
        texts = [",".join(f'"{name}"' if "," in name else name for name in value)]
    # A value that begins with a dash would be taken for a flag.
    return " ".join(f"{flag}{'=' if t.startswith('-') else ' '}{quote(t)}" for t in texts)


def with_flags(message: Message) -> str:
    return worded(message.parts, as_flag)


def _program() -> str:
    if sys.platform == "emscripten" or shutil.which("pcafa"):  # a browser's Python has no path
        return "pcafa"
    python = quote(sys.executable)
    if shell() == POWERSHELL and python != sys.executable:
        python = f"& {python}"
    return f"{python} -m pcafa"


def report_command(path: Path, options: Mapping[str, Any]) -> str:
    """`options` are as the command's parser gives them."""
    words = [_program(), "report", quote(str(path))]
    for name, value in options.items():
        if name == "levels":
            words += [as_flag(Option(name, ";".join(scale))) for scale in value]
        else:
            words.append(as_flag(Option(name, None if value is True else value)))
    return " ".join(words)
