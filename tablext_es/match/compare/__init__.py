"""Each module fills some columns of the table of features, for all pairs at once."""
