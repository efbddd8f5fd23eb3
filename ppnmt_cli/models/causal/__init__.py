"""Decoder-only language models. transformers runs their layers, and the one search their decoding."""
