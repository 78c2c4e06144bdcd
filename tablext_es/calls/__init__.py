"""From a call of the client to work: its arguments, and batches of files."""
