"""The passes that bring a glossary's terms into a draft."""
