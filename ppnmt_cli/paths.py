"""Where bundled data and the user's own files live."""

import os
from pathlib import Path
from typing import Literal

import platformdirs

DataKind = Literal["profiles", "bags", "lexicons", "styles"]


def bundled_dir(kind: DataKind) -> Path:
    package = Path(__file__).parent
    in_wheel = package / "data" / kind
    return in_wheel if in_wheel.is_dir() else package.parent / kind


def data_dir() -> Path:
    return Path(os.environ.get("PPNMT_HOME") or platformdirs.user_data_dir("ppnmt")).expanduser()


def user_dir(kind: DataKind) -> Path:
    return data_dir() / kind


def cache_dir() -> Path:
    home = os.environ.get("PPNMT_HOME")
    return Path(home).expanduser() / "cache" if home else platformdirs.user_cache_path("ppnmt")


def path_from(folder: Path, path: Path) -> str:
    """How a file in `folder` names `path`: relatively, unless it is on another Windows drive."""
    try:
        relative = Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:
        return str(path.resolve())
    return relative if relative.startswith("../") else f"./{relative}"
