"""Importing masks: pairing them with scans, reading each format, and placing them."""
