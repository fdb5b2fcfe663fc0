"""Read a chapter's questions as text: python -m tools.notebooks.questions CHAPTER [options]"""

import argparse
from pathlib import Path

from pcafa.quiz.bank import LETTERS, Drawn, questions_of


def as_text(drawn: Drawn, is_blind: bool) -> str:
    lines = [*drawn.lead, *(" | ".join(row) for row in drawn.table)]
    if drawn.picture:
        lines.append(f"[{drawn.picture.alt}]")
    lines.append(drawn.question)
    for place, option in enumerate(drawn.options):
        lines.append(f"  {LETTERS[place]}. {option.text}")
        if not is_blind:
            lines.append(f"       {'RIGHT' if place == drawn.right else 'wrong'}: {option.why}")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description="Print the questions of some chapters.")
    parser.add_argument("chapters", nargs="+", type=int)
    parser.add_argument("--draws", type=int, default=1, help="of each template")
    parser.add_argument("--blind", action="store_true", help="leave out the answers")
    parser.add_argument("--pictures", type=Path, metavar="DIR", help="save the pictures here")
    given = parser.parse_args()
    for question in (each for chapter in given.chapters for each in questions_of(chapter)):
        for variant in range(given.draws if question.is_template else 1):
            drawn = question.draw(variant=variant)
            print(f"\n{question.label} {question.name}\n{as_text(drawn, given.blind)}")
            if drawn.picture and given.pictures:
                given.pictures.mkdir(parents=True, exist_ok=True)
                path = given.pictures / f"{question.label}-{variant}.png"
                path.write_bytes(drawn.picture.png())


if __name__ == "__main__":
    main()
