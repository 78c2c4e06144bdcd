"""Tables: reading, writing, cleaning, value types, and finding the header and the key."""
