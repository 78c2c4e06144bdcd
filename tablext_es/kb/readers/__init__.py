"""One reader for each kind of dump. Each yields parts of entities, which staging puts together."""
