"""The Python packages that the site serves to its own pages: python -m tools.site.live_packages

book/_static/live/worker.js reads their index, whose entries are like those of Pyodide's lock.
"""

import hashlib
import io
import json
import shutil
import tempfile
import urllib.request
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tools.environment import ROOT, locked_packages
from tools.site.downloads import build_wheel

PYODIDE = "https://cdn.jsdelivr.net/pyodide/v0.27.7/full/"
CACHE = ROOT / ".tools" / "wheels"
IN_PAGE = Path(__file__).with_name("in_page")
# Served from the site at the versions in uv.lock, each with what it needs.
LOCKED = {
    "charset-normalizer": [],
    "et-xmlfile": [],
    "jinja2": ["markupsafe"],
    "markupsafe": [],
    "openpyxl": ["et-xmlfile"],
    "seaborn": ["matplotlib", "pandas"],
    "tqdm": [],
}
# Fetched when they are first imported. It is not all that Pyodide has, because pandas tries
# several large libraries in case they are there.
ON_IMPORT = {name.replace("-", "_"): name for name in LOCKED} | {
    "matplotlib": "matplotlib",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
}


def fetched(address: str, checksum: str) -> bytes:
    """A file whose checksum, as in `sha256:0a1b...`, is known. It is downloaded only once."""
    path = CACHE / address.rsplit("/", 1)[1]
    if path.exists():
        content = path.read_bytes()
    else:
        with urllib.request.urlopen(address) as response:
            content = response.read()
    algorithm, digest = checksum.split(":")
    if hashlib.new(algorithm, content).hexdigest() != digest:
        raise SystemExit(f"{path} does not have the checksum that is locked for {address}.")
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return content


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes, so that a browser can keep them."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def pure_wheel(name: str) -> bytes:
    """MarkupSafe has no pure wheel, but works without its compiled part."""
    wheels = locked_packages()[name]["wheels"]
    wheel = next((wheel for wheel in wheels if wheel["url"].endswith("-any.whl")), wheels[0])
    with zipfile.ZipFile(io.BytesIO(fetched(wheel["url"], wheel["hash"]))) as archive:
        kept = [file for file in archive.namelist() if not file.endswith((".so", ".pyd", "/"))]
        return zipped({file: archive.read(file) for file in kept})


def archives() -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        pcafa = build_wheel(Path(folder), with_notebooks=False).read_bytes()
    in_page = zipped({f"in_page/{file.name}": file.read_bytes() for file in IN_PAGE.glob("*.py")})
    return {"pcafa": pcafa, "in-page": in_page} | {name: pure_wheel(name) for name in LOCKED}


def write_packages(site: Path) -> None:
    folder = site / "_static" / "live" / "packages"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    needs = LOCKED | {"pcafa": ["numpy", "pandas"], "in-page": []}
    packages: dict[str, Any] = {}
    for name, content in archives().items():
        digest = hashlib.sha256(content).hexdigest()
        file = f"{name}-{digest[:12]}.zip"  # a new edition is never mistaken for a cached one
        (folder / file).write_bytes(content)
        packages[name] = {"file_name": file, "sha256": digest, "depends": needs[name]}
    index = {"pyodide": PYODIDE, "packages": packages, "imports": ON_IMPORT}
    (folder / "index.json").write_text(json.dumps(index), encoding="utf-8")


if __name__ == "__main__":
    write_packages(ROOT / "_build" / "html")
