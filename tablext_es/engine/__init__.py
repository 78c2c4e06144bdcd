"""A few query types, an adapter for each engine, and the store that keeps readers and writers apart."""
