"""Jigsaw and clicks to outline: roundness, evidence, smoothing, edits, propagation."""
