"""The passes that apply bags. They propose edits and other drafts, and `pipeline/edits.py` accepts them."""
