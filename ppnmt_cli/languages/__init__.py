"""What is known about each language. `language.language(code)` is the way in, and each language has a folder."""
