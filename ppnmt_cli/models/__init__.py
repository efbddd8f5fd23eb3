"""Finding, reading and running translation models."""

import os

# huggingface_hub reads this once, as it is imported.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
