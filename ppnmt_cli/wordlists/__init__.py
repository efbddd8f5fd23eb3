"""Glossary files and dictionaries, and drafting glossaries and bags from text."""
