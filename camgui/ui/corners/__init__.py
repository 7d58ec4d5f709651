"""The layer of corners, and Corners mode: noise, rival detectors, matching and experiments."""
