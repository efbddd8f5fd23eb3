"""Correcting a bilingual file segment by segment: the rules of `ppnmt edit`, with nothing of its screen."""
