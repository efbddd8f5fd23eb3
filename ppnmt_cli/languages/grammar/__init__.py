"""Word classes, declension, conjugation and agreement. `languages/morphology.py` is the way in."""
