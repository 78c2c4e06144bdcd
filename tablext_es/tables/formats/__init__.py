"""One reader for each file format. Each turns bytes into grids of text."""
