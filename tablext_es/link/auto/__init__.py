"""The default method: every candidate is weighed against everything that the table offers."""
