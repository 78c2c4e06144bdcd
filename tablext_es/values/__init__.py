"""One cell: its text, and the names, numbers, units and dates in it."""
