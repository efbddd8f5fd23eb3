"""The one search, its guides, and perturbation. It sees ids and tensors, and no text or model."""
