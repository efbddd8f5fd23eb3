"""A loaded model, shared by every profile. It batches and caches their searches."""
