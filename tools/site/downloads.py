"""What the site offers to download: the wheel, each notebook, and all of them in one archive."""

import json
import tomllib
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from pcafa.datasets.files import notebooks

ROOT = Path(__file__).parents[2]
ARCHIVE = "pcafa-notebooks.zip"


def build_wheel(folder: Path, *, with_notebooks: bool) -> Path:
    config = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    if not with_notebooks:
        config["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"] = ["pcafa", "data"]
    builder = WheelBuilder(str(ROOT), config=config)
    (wheel,) = builder.build(directory=str(folder), versions=["standard"])
    return Path(wheel)


def download_name(notebook: str | Path) -> str:
    """Downloads share a folder, so a chapter's exercises need a name of their own."""
    path = Path(notebook)
    return f"{path.stem}-exercises.ipynb" if path.parent.name == "exercises" else path.name


def write_downloads(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    wheel = build_wheel(folder, with_notebooks=True)
    with zipfile.ZipFile(folder / ARCHIVE, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(wheel, f"pcafa-notebooks/{wheel.name}")
        for place, file in notebooks().items():
            name, text = (
                download_name(place),
                file.read_text(encoding="utf-8").replace("](../", "]("),
            )
            archive.writestr(f"pcafa-notebooks/{name}", text)
            (folder / name).write_text(text, encoding="utf-8")
            # A page opened from disk can load a script, but can neither fetch nor save a file.
            script = f"saveDownload({json.dumps(name)}, {json.dumps(text)});"
            (folder / f"{name}.js").write_text(script, encoding="utf-8")
