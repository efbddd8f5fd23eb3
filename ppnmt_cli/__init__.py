"""Offline translation, steered towards a profile. The Python API starts at `ppnmt_cli.translator`."""

__version__ = "0.1.0"
