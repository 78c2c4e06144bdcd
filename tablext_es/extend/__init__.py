"""Table extension: search, select, group, consolidate, rank."""
