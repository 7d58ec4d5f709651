"""Masks, curves and their geometry."""
