"""Finding the table in a grid: the titles above it, its header, its rows and the notes below."""
