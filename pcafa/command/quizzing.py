"""`pcafa quiz`."""

import argparse
from pathlib import Path

from pcafa import __version__


def _quiz(given: argparse.Namespace) -> None:
    from pcafa.quiz.exports import QuizOptions, write_quiz  # which no other command should wait for

    chapters = " ".join(given.chapters) if given.chapters else None
    options = QuizOptions(
        chapters, given.seed, given.questions, given.variants, given.templates_only
    )
    print(*write_quiz(given.output, options, __version__), sep="\n")


def add_quiz(quiz: argparse.ArgumentParser) -> None:
    add = quiz.add_argument
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help=".xml for Moodle, .zip for Canvas, or .docx for a paper and its key",
    )
    add(
        "--chapters",
        nargs="+",
        action="extend",
        metavar="N",
        help="as in 3, 1-5 or 1,3,13-14 (default: all)",
    )
    add(
        "--seed",
        metavar="TEXT",
        help="a secret that students cannot guess, from which the variants are drawn "
        "(default: a new one, which is shown)",
    )
    add(
        "--questions",
        type=int,
        metavar="N",
        help="so many, spread over the chapters, templates first (default: all, or 30 on paper)",
    )
    add(
        "--variants",
        type=int,
        metavar="N",
        help="of each template, or versions of a paper (default: 5, or 1 on paper)",
    )
    add(
        "--templates-only",
        action="store_true",
        help="only questions that are drawn afresh. The others are in the book, with their answers",
    )
    quiz.set_defaults(run=_quiz)
