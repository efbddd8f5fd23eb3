"""Second tries for a sentence that came out damaged."""
