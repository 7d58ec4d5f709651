"""Corners mode: the detector, its peers side by side, and the experiments of the paper."""
