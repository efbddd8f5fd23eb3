"""Bags: the small language of weighted words and contrasting pairs."""
