"""Encoder-decoder models, on layers of our own: Opus-MT, M2M100, NLLB, MADLAD and T5."""
