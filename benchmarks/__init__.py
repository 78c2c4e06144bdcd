"""Quality and speed, measured on a benchmark folder that is not part of the project."""
