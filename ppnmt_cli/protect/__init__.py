"""Placeholders, masks and tags: taking them out of a sentence, and the way back."""
