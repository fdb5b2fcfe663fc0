"""The command's wording of errors and notes: options are flags, and Python advice is left out."""

import shlex

from pcafa.support.messages import InPython, Message, Option, worded

REPEATED = ("na",)  # these take one value at a time. Other lists have commas


def as_flag(part: Option | InPython) -> str:
    if isinstance(part, InPython):
        return ""
    flag, value = f"--{part.name.replace('_', '-')}", part.value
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
    return " ".join(f"{flag}{'=' if t.startswith('-') else ' '}{shlex.quote(t)}" for t in texts)


def with_flags(message: Message) -> str:
    return worded(message.parts, as_flag)
