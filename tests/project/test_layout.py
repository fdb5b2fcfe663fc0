"""A student can follow the code: few files on the way, small folders, and plain statements."""

import ast
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import pcafa
from tests.helpers import ROOT, punch_holes

PACKAGE = Path(pcafa.__file__).parent


def files_run(work):
    files = set()
    sys.setprofile(lambda frame, event, _: files.add(frame.f_code.co_filename))
    try:
        work()
    finally:
        sys.setprofile(None)
    return sorted(str(Path(f).relative_to(PACKAGE)) for f in files if f.startswith(str(PACKAGE)))


def nodes():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            yield path, node


def test_an_analysis_runs_through_few_files(items):
    assert 5 < len(files := files_run(lambda: pcafa.pca(items, 3).loadings)) <= 9, files
    for method in ("minres", "ml"):
        files = files_run(
            lambda m=method: pcafa.fa(items, 5, method=m, rotation="oblimin").loadings
        )
        assert len(files) <= 14, files


def test_no_folder_is_a_heap():
    folders = Counter(
        path.parent
        for top in (PACKAGE, ROOT / "tools")
        for path in top.rglob("*.py")
        if path.stem != "__init__"
    )
    assert max(folders.values()) <= 16, folders.most_common(1)


def test_no_two_classes_share_a_name():
    names = Counter(node.name for _, node in nodes() if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_dir_shows_only_our_names():
    assert set(dir(pcafa)) == {*pcafa.__all__, "plot", "__version__"}


def arrays_in(value, seen):
    if id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, tuple | list):
        for part in value:
            yield from arrays_in(part, seen)
    elif type(value).__module__.startswith("pcafa."):
        yield from arrays_in(list(getattr(value, "__dict__", {}).values()), seen)


@pytest.mark.parametrize(
    "make",
    [
        lambda x: pcafa.pca(x, 2, rotation="varimax"),
        lambda x: pcafa.fa(punch_holes(x, 0.05), 1, correlation="polychoric", missing="pairwise"),
        lambda x: pcafa.correlation(x, weights=np.arange(len(x))),
        lambda x: pcafa.Correlation(x.corr(), 100),
        lambda x: pcafa.cfa(x, {"n": list(x)}, estimator="mlr"),
    ],
)
def test_a_results_arrays_are_read_only_and_the_users_are_not(items, make):
    rows = items.filter(like="N").head(200).astype(float).copy()
    arrays = list(arrays_in(make(rows), set()))
    assert arrays
    assert not any(array.flags.writeable for array in arrays)
    rows.iloc[0, 0] = 1.0
