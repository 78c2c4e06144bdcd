"""A table of text cells: its columns' types, its headers and its key."""
