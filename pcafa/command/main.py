"""The `pcafa` command."""

import argparse
import gc
import io
import re
import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import NoReturn

from pcafa import __version__
from pcafa.command.coursework import add_assign, add_grade
from pcafa.command.drafting import write_codebook
from pcafa.command.quizzing import add_quiz
from pcafa.command.reading import NAMES, add_file, reading_given
from pcafa.confirmatory.samples import ESTIMATORS as OF_MODELS
from pcafa.datasets.files import notebooks
from pcafa.files.options import Options, Purpose
from pcafa.methods.extraction import EXTRACTIONS
from pcafa.methods.rotation import NONE, ROTATIONS
from pcafa.methods.rules import RULES
from pcafa.output.flags import with_flags
from pcafa.output.writing import write_all
from pcafa.report.exports import write_report
from pcafa.report.settings import PCA, Settings
from pcafa.samples.estimators import ESTIMATORS
from pcafa.samples.sample import MISSING
from pcafa.support.errors import InputError
from pcafa.support.messages import listing
from pcafa.support.wording import counted


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"pcafa: {message}. See '{self.prog} --help'.\n")


def _number_or_rule(text: str) -> int | str:
    return int(text) if re.fullmatch(r"-?\d+", text) else text.replace("-", "_")


def _add_report(report: argparse.ArgumentParser) -> None:
    add = report.add_argument
    add(
        "-o",
        "--output",
        type=Path,
        metavar="PAGE",
        help="a web page, or a Word file if it ends in .docx (default: FILE-report.html, here)",
    )
    add("--json", type=Path, metavar="FILE", help="also write the figures as JSON")
    add("--scores", type=Path, metavar="FILE", help="also write each row's scores as CSV")
    add("--means", action="store_true", help="add each scale's keyed mean to the scores")
    add("--keep", **NAMES, default=[], help="copy these columns into the scores too")
    add = report.add_argument_group("the analysis").add_argument
    add("--log", **NAMES, default=[], help="take logarithms of these columns")
    add("--weights", metavar="COLUMN", help="sampling weights")
    add(
        "-k",
        "--k",
        type=_number_or_rule,
        help=f"a number, or a rule: {', '.join(RULES)} (default: consensus for common factors, "
        "else parallel_analysis)",
    )
    add("--method", choices=[PCA, *EXTRACTIONS], default=PCA, help=f"default: {PCA}")
    add(
        "--rotation",
        choices=[NONE, *ROTATIONS],
        metavar="NAME",
        help=f"{', '.join([NONE, *ROTATIONS])} (default: oblimin for factors, and "
        "varimax for pca, or none with --transpose or over 1,000 columns)",
    )
    add("--correlation", choices=list(ESTIMATORS), default="pearson", help="default: pearson")
    defaults = (f"{estimator.missing[0]} for {name}" for name, estimator in ESTIMATORS.items())
    add("--missing", choices=MISSING, help=f"default: {', '.join(defaults)}")
    add("--unscaled", action="store_true", help="PCA of the covariances, for columns in one unit")
    add("--log1p", action="store_true", help="take log(x + 1) of every column, as for counts")
    add("--groups", type=Path, metavar="FILE", help="a table of the rows' names and their groups")
    add("--n", type=int, help="the observations behind a correlation or covariance matrix")
    add = report.add_argument_group("a confirmatory model").add_argument
    add("--model", type=Path, metavar="FILE", help="text with lines such as: f =~ a + b + c")
    add(
        "--estimator",
        type=str.lower,
        choices=list(OF_MODELS),
        help="default: ml, or wlsmv for polychorics",
    )
    add("--orthogonal", action="store_true", help="the factors are uncorrelated")
    add("--std-lv", action="store_true", help="fix every factor's variance at 1, whatever the text")
    add_file(report)
    report.set_defaults(run=_report, default_of=report.get_default)


def settings_of(given: argparse.Namespace) -> Settings:
    """From the arguments of `pcafa report`."""
    given.typed = {
        name: value
        for name, value in vars(given).items()
        if name != "file" and value != given.default_of(name)
    }
    given.reading = Options(**reading_given(given))
    return Settings(**{option.name: getattr(given, option.name) for option in fields(Settings)})


def _report(given: argparse.Namespace) -> None:
    settings = settings_of(given)
    page = given.output or Path(f"{given.file.stem}-report.html")
    print(*write_report(given.file, settings, page, given.json, given.scores), sep="\n")
    print(f"Wrote {listing(filter(None, [page, given.json, given.scores]))}.")


def _codebook(given: argparse.Namespace) -> None:
    target = given.output or Path(f"{given.file.stem}-codebook.csv")
    print(
        *write_codebook(given.file, Options(**reading_given(given)), Purpose(given.group), target),
        sep="\n",
    )


def _is_cut_short(copy: Path, original: Path) -> bool:
    start = copy.read_bytes()
    whole = original.read_bytes()
    return whole.startswith(start) and len(start) < len(whole.rstrip())


def _notebooks(given: argparse.Namespace) -> None:
    tally = Counter[bool]()
    for name, notebook in notebooks().items():
        target = given.folder / name
        tally[kept := target.exists() and not _is_cut_short(target, notebook)] += 1
        if not kept:
            target.parent.mkdir(parents=True, exist_ok=True)
            write_all({target: partial(shutil.copyfile, notebook)})
    print(f"Copied {counted(tally[False], 'notebook')} to {given.folder}.")
    if tally[True]:
        print(f"Left {tally[True]} as they were, because they were already there.")


def parser() -> Parser:
    top = Parser(prog="pcafa", description="Principal component analysis and factor analysis.")
    top.add_argument("--version", action="version", version=f"pcafa {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )

    _add_report(command("report", "analyse a table, and write one self-contained page"))

    drafting = command("codebook", "write how a file would be read, to check and to edit")
    drafting.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="CSV or xlsx (default: FILE-codebook.csv, here)",
    )
    add_file(drafting)
    drafting.set_defaults(run=_codebook)

    add_assign(command("assign", "write a notebook and different data for each student"))
    add_grade(command("grade", "mark the answers files, and write a gradebook and feedback"))
    add_quiz(command("quiz", "write the chapters' questions for Moodle, Canvas or a paper exam"))

    copying = command("notebooks", "copy the chapters and exercises, to run them yourself")
    copying.add_argument("folder", type=Path, metavar="DIR", help="files already there are kept")
    copying.set_defaults(run=_notebooks)
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # the terminal may lack a letter of some name
    given = parser().parse_args(arguments)
    try:
        given.run(given)
    except InputError as error:
        is_a_list = error.kind in ("questions", "codebook")
        cause = ("\n" if is_a_list else " ").join(with_flags(error).splitlines())
    except OSError as error:
        cause = f"{error.filename2 or error.filename or 'a file'}: {error.strerror}."
    except MemoryError:
        cause = "there is not enough memory. Choose fewer columns with --columns."
    except KeyboardInterrupt:
        cause = "interrupted."
    else:
        return 0
    print(f"pcafa: {cause}", file=sys.stderr)
    return 1


def run() -> int:
    """The whole of a process, which need not search its libraries' objects for garbage."""
    gc.freeze()
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()  # nor as it exits
    return status
