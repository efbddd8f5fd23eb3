"""What is known about each language. `facts.language(code)` is the way in; `de.py` is an example."""
