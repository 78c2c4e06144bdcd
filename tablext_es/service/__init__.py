"""The HTTP API, the reconciliation API and the web page: thin layers on the client."""
