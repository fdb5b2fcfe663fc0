"""Serve CodeMirror from the site, as the modules that its makers publish on npm.

They need no bundler and no Node: only the names by which they import one another are changed.
To upgrade, put `npm view NAME version dist.integrity` into editor-lock.json.
"""

import base64
import io
import json
import re
import tarfile
from pathlib import Path

from tools.site.live_packages import fetched

LOCK = Path(__file__).with_name("editor-lock.json")
IMPORT = re.compile(r"""^((?:import|export) .* from )['"]([^'"]+)['"]""", re.MULTILINE)


def file_name(package: str) -> str:
    return f"{package.removeprefix('@').replace('/', '-')}.js"


def module(package: str, lock: dict[str, dict[str, str]]) -> str:
    """The package's ES module, under its licence."""
    version, integrity = lock[package]["version"], lock[package]["integrity"]
    address = f"https://registry.npmjs.org/{package}/-/{package.split('/')[-1]}-{version}.tgz"
    algorithm, digest = integrity.split("-", 1)
    content = fetched(address, f"{algorithm}:{base64.b64decode(digest).hex()}")
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:

        def read(name: str) -> str:
            file = archive.extractfile(f"package/{name.removeprefix('./')}")
            assert file is not None
            return file.read().decode()

        about = json.loads(read("package.json"))
        code = read(about.get("module") or about["exports"]["import"])
        licence = read("LICENSE")
    if lacking := {name for _, name in IMPORT.findall(code)} - lock.keys():
        raise SystemExit(f"{package} imports {sorted(lacking)}, which {LOCK.name} lacks.")
    code = IMPORT.sub(lambda found: f'{found[1]}"./{file_name(found[2])}"', code)
    return f"/* {package} {version}\n\n{licence}*/\n{code}"


def write_editor(site: Path) -> None:
    folder = site / "_static" / "live" / "codemirror"
    folder.mkdir(parents=True, exist_ok=True)
    lock = json.loads(LOCK.read_text(encoding="utf-8"))
    for package in lock:
        (folder / file_name(package)).write_text(module(package, lock), encoding="utf-8")
