"""The cells of CSV and Excel files, and which column holds what. Glossaries and memories are both tables."""
