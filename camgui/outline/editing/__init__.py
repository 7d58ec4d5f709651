"""Corrections: clicks, the brush and points."""
