"""Styles at work: learning one, testing a translation against it, and writing a sentence again under it."""
