"""The command line, timed from start to finish: python -m benchmarks.commands (not on Windows)"""

import contextlib
import io
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

import pcafa
from benchmarks.harness import simulated
from pcafa.apps.coursework.key import open_key

STUDENTS = 300


def run(work: str, *arguments: str | Path) -> None:
    start = time.perf_counter()
    command = [sys.executable, "-m", "pcafa", *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{work} failed.")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"| {work} | {time.perf_counter() - start:.1f} s | {peak / 1e9:.2f} GB |", flush=True)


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
    print("\n| Command | Time | Peak memory |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        run("report, the questionnaire", "report", pcafa.datasets.path("questionnaire"))
        write_tall_csv(tall := Path("tall.csv"))
        run(f"report, 1,000,000 x 50 CSV of {tall.stat().st_size / 1e6:.0f} MB", "report", tall)
        Path("roster.csv").write_text("\n".join(["id", *(f"s{i}" for i in range(STUDENTS))]))
        run(f"assign, {STUDENTS} students", "assign", "roster.csv", "-o", "class")
        hand_in_everything()
        run(f"grade, {STUDENTS} students", "grade", "class")


if __name__ == "__main__":
    main()
