"""Phantoms, scores, rival detectors, the paper's experiments, training."""
