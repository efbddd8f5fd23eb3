"""A style's examples: reading the user's table, and sorting its rows for learning."""
