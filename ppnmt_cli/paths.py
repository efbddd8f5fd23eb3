"""Where bundled data and the user's own files live."""

import os
from pathlib import Path
from typing import Literal

import platformdirs

DataKind = Literal["profiles", "bags", "lexicons"]


def bundled_dir(kind: DataKind) -> Path:
    package = Path(__file__).parent
    in_wheel = package / "data" / kind
    return in_wheel if in_wheel.is_dir() else package.parent / kind


def user_dir(kind: DataKind) -> Path:
    return Path(os.environ.get("PPNMT_HOME") or platformdirs.user_data_dir("ppnmt")).expanduser() / kind


def cache_dir() -> Path:
    home = os.environ.get("PPNMT_HOME")
    return Path(home).expanduser() / "cache" if home else platformdirs.user_cache_path("ppnmt")
