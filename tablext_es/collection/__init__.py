"""A collection as a whole: its backups, its upgrades and its removal."""
