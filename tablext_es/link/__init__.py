"""Entity linking: look up, score, decide."""
