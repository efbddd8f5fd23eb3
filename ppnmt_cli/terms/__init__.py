"""Finding a glossary's terms in a source, and in its translation."""
