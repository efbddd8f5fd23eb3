"""Numbers as values with their units, whether in digits or in words, and their counterparts in a translation."""
