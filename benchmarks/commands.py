"""The command line, timed from start to finish: python -m benchmarks.commands (not on Windows)"""

import compileall
import contextlib
import io
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import pcafa
from benchmarks.harness import simulated
from pcafa.course.key import open_key

STUDENTS = 300


def run(work: str, *arguments: str | Path) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "pcafa", *arguments]
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, env=os.environ | {"TQDM_DISABLE": "1"}
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{work} failed.")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    elapsed = time.perf_counter() - start
    print(f"| {work} | {elapsed:.1f} s | {peak / 1e9:.2f} GB |", flush=True)
    return elapsed


def against_imports() -> str:
    """The median of five turns, since this is the time that most people wait."""
    report: list[str | Path] = ["report", pcafa.datasets.path("questionnaire")]
    run("report, the questionnaire", *report)

    def seconds(*arguments: str | Path) -> float:
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        return time.perf_counter() - start

    imports = "import pandas, matplotlib.pyplot"
    ratios = [seconds("-m", "pcafa", *report) / seconds("-c", imports) for _ in range(5)]
    return f"The report takes {np.median(ratios):.1f} times as long as `{imports}`."


def many_items() -> str:
    ratings = pd.DataFrame(1 + np.digitize(simulated(1_000, 200, 10), [-1.2, -0.4, 0.4, 1.2]))
    ratings, work = ratings.add_prefix("q"), "report, 1,000 x 200 ratings"
    ratings.to_csv("items.csv", index=False)
    holed = ratings.mask(np.random.default_rng(0).random(ratings.shape) < 0.02)
    holed.to_csv("gaps.csv", index=False, float_format="%g")
    plain = run(work, "report", "items.csv")
    gaps = run("the same, with 2% gaps", "report", "gaps.csv")
    ordinal = run("the same, with polychorics", "report", "items.csv", "--correlation=polychoric")
    return f"Gaps take {gaps / plain:.2f} times as long, and polychorics {ordinal / plain:.2f}."


def write_tall_csv(path: Path) -> None:
    """In pieces, because a child's peak memory starts from that of its parent."""
    piece = pd.DataFrame(simulated(50_000, 50, 5) * 10 + 100).add_prefix("v")
    text = piece.to_csv(index=False, header=False, float_format="%.6f")
    with path.open("w") as file:
        file.write(",".join(piece.columns) + "\n")
        file.writelines([text] * 20)


def hand_in_everything() -> None:
    key = open_key(Path("class/key.jsonl"))
    for student, record in key.students.items():
        stored = {name: question["answer"] for name, question in record["expected"].items()}
        answers = {
            name: answer.get("text", answer.get("values")) for name, answer in stored.items()
        }
        with contextlib.chdir(Path("class", student)), contextlib.redirect_stdout(io.StringIO()):
            pcafa.save_answers(student, key.assignment, answers)


def main() -> None:
    compileall.compile_dir(Path(pcafa.__file__).parent, quiet=1)  # as installing it does
    print("\n| Command | Time | Peak memory |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        start_up = against_imports()
        ratios = many_items()
        pd.DataFrame(simulated(50, 20_000, 5)).add_prefix("g").to_csv(
            "wide.csv", float_format="%.3f"
        )
        run("report, 50 x 20,000", "report", "wide.csv")
        write_tall_csv(tall := Path("tall.csv"))
        run(f"report, 1,000,000 x 50 CSV of {tall.stat().st_size / 1e6:.0f} MB", "report", tall)
        Path("roster.csv").write_text("\n".join(["id", *(f"s{i}" for i in range(STUDENTS))]))
        run(f"assign, {STUDENTS} students", "assign", "roster.csv", "-o", "class")
        hand_in_everything()
        run(f"grade, {STUDENTS} students", "grade", "class")
        work = f"assign, {STUDENTS} investigations"
        run(work, "assign", "roster.csv", "-o", "cases", "--topic=investigation")
        run("quiz, two chapters", "quiz", "-o", "week.xml", "--chapters=3,4")
        run("quiz, the whole book", "quiz", "-o", "bank.zip")
    print(f"\n{start_up} {ratios}")


if __name__ == "__main__":
    main()
