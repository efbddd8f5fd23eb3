"""The grammar that French, Spanish and Italian share."""
