"""Bytes, text, XML and archives in; atomic writes out."""
