"""Is this row that record? candidates -> column pairs -> comparisons -> probability -> verdict."""
