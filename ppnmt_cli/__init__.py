"""Offline translation, steered towards a profile. The Python API starts at `ppnmt_cli.workbench`."""

__version__ = "0.1.0"
