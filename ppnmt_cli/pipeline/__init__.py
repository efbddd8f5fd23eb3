"""One sentence's passes, in `passes.py`. It knows no file and no tensor."""
