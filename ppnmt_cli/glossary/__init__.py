"""Glossaries and dictionaries: reading their files, and finding their terms in a source and its translation."""
