"""Corners of a jigsaw or an outline, with their descriptors, and matching between pictures."""
