"""Jigsaw to corners: line statistics, 1-D creep-and-merge, refinement, descriptors."""
