"""Saved work and its migrations."""
