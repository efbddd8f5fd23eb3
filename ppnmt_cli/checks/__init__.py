"""What can be wrong with a translation. `review.py` runs every check."""
