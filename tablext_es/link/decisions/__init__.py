"""The user's edits to a result, which win on later runs."""
