"""What `pcafa quiz` does: set a quiz, write its files, and say what the teacher needs to know."""

import secrets
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

from pcafa.output.flags import as_flag
from pcafa.output.writing import Writer, check_targets, write_all
from pcafa.quiz.bank import FOLDER
from pcafa.quiz.exam import exam_writer, key_writer, paper_of
from pcafa.quiz.platforms import canvas_writer, moodle_writer, title_of
from pcafa.quiz.setting import Quiz, as_ranges, questions_in, read_chapters, slots_of, spread
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, listing
from pcafa.support.wording import counted

MOODLE = ".xml"
CANVAS = ".zip"
PAPER = ".docx"
QUESTIONS_ON_PAPER = 30
VARIANTS_ON_A_PLATFORM = 5


@dataclass(frozen=True)
class QuizOptions:
    """None stands for the default."""

    chapters: str | None = None
    seed: str | None = None
    questions: int | None = None
    variants: int | None = None
    templates_only: bool = False


def write_quiz(target: Path, options: QuizOptions, release: str) -> list[str]:
    """Gives the lines that say what was written. Another `release` may have other questions."""
    kind = target.suffix.lower()
    _check(target, options)
    seed = options.seed or secrets.token_hex(8)
    quiz = _set_quiz(options, seed, kind == PAPER)
    repeat = (
        f"Keep the seed from students. With pcafa {release}, this gives the same again:\n"
        f"pcafa quiz -o again{kind} {_flags(quiz, options, seed)}"
    )
    if kind == PAPER:
        writers = _papers(quiz, target, options.variants or 1, repeat)
        use = "Give students no file whose name ends in -key."
    elif kind == MOODLE:
        writers = {target: moodle_writer(quiz)}
        use = (
            f"Import it into Moodle's question bank as Moodle XML. Under '{title_of(quiz)}', "
            "give your quiz one random question from each numbered category, and all of any other."
        )
    else:
        writers = {target: canvas_writer(quiz)}
        use = f"Import it into Canvas as a QTI .zip file. It makes the quiz '{title_of(quiz)}'."
    write_all(writers)
    wrote = f"Wrote {listing(writers)}: {counted(len(quiz.slots), 'question')}"
    return [f"{wrote} on {quiz.scope.lower()}.", use, *_privacy(quiz), repeat]


def _check(target: Path, options: QuizOptions) -> None:
    kind = target.suffix.lower()
    if kind not in (MOODLE, CANVAS, PAPER):
        raise InputError(
            f"A quiz cannot be {target}. End its name in {MOODLE} for Moodle, in {CANVAS} for "
            f"Canvas, or in {PAPER} for paper."
        )
    if options.seed is not None and not options.seed.strip():
        raise InputError(Option("seed"), " is empty. Leave it out to have one made.")
    for name, number in (("questions", options.questions), ("variants", options.variants)):
        if number is not None and number < 1:
            raise InputError(Option(name), " must be 1 or more.")
    if kind == PAPER and (options.variants or 1) > len(ascii_uppercase):
        raise InputError("Papers are lettered A to Z, so ", Option("variants"), " is at most 26.")
    check_targets([target], FOLDER)
    family = [target]
    if kind == PAPER:  # every version, so that no paper is left beside the key to another
        family = [path for version in ("", *ascii_uppercase) for path in _pair(target, version)]
    if there := [path for path in family if path.exists()]:
        raise InputError(
            f"A quiz is never overwritten. Choose another name, or remove {listing(there)}."
        )


def _set_quiz(options: QuizOptions, seed: str, on_paper: bool) -> Quiz:
    chapters = read_chapters(options.chapters)
    offered = questions_in(chapters, options.templates_only)
    if len(offered) < (options.questions or 1):
        noun = "template" if options.templates_only else "question"
        raise InputError(
            f"There are too few questions in --chapters {as_ranges(chapters)}: "
            f"{counted(len(offered), noun)}."
        )
    # A teacher may use one seed all term. The exam must not repeat the weekly quizzes' variants.
    private = ascii((seed, chapters, on_paper))
    number = options.questions or (QUESTIONS_ON_PAPER if on_paper else len(offered))
    variants = options.variants or (1 if on_paper else VARIANTS_ON_A_PLATFORM)
    return Quiz(chapters, slots_of(spread(offered, number, private), private, variants))


def _pair(target: Path, version: str) -> tuple[Path, Path]:
    """A paper and its key."""
    stem = f"{target.stem}-{version}" if version else target.stem
    return target.with_stem(stem), target.with_stem(f"{stem}-key")


def _papers(quiz: Quiz, target: Path, versions: int, repeat: str) -> dict[Path, Writer]:
    writers = {}
    for number in range(versions):
        version = ascii_uppercase[number] if versions > 1 else ""
        paper = paper_of(quiz, number)
        exam, key = _pair(target, version)
        writers[exam] = exam_writer(paper, version)
        writers[key] = key_writer(paper, version, repeat)
    return writers


def _privacy(quiz: Quiz) -> list[str]:
    public = sum(not slot.question.is_template for slot in quiz.slots)
    said = []
    if private := len(quiz.slots) - public:
        said.append(f"Private, as variants that are not in the book: {private}.")
    if public:
        said.append(
            f"Public, in the book with their answers: {public}. --templates-only leaves them out."
        )
    return said


def _flags(quiz: Quiz, options: QuizOptions, seed: str) -> str:
    given = {
        "chapters": as_ranges(quiz.chapters),
        "questions": options.questions,
        "variants": options.variants,
        "seed": seed,
    }
    flags = [as_flag(Option(name, value)) for name, value in given.items() if value]
    if options.templates_only:
        flags.append(as_flag(Option("templates_only")))
    return " ".join(flags)
