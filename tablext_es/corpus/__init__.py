"""The corpus: its documents, keeping them up to date, and searching them."""
