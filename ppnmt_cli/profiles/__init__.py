"""Profiles: YAML files that say how to translate for a client."""

from ppnmt_cli.profiles.combine import load_profile

__all__ = ["load_profile"]
