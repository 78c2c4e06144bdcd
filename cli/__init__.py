"""The command line: parses arguments, calls the client, prints."""
