"""The Python API: loaded models and indexes, and text or files translated under any profile."""

from ppnmt_cli.workbench.bench import Workbench
from ppnmt_cli.workbench.runs import FileResult, Options

__all__ = ["FileResult", "Options", "Workbench"]
