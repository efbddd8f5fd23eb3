"""Bilingual files as rows of source and target, of which any one can be changed and written back."""
