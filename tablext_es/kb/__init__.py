"""Knowledge bases: reading dumps, loading them, looking entities up, and embeddings."""
