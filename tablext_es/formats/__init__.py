"""Bytes to tables and back: where files come from, a reader and a writer for each format, and the layout."""
