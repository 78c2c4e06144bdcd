"""The index mappings: the one schema for both engines."""
