"""Fits the matcher's model, and cross-validates it."""
