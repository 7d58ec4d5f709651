"""Contour mode: outlining, correcting and measuring."""
