"""The user's work, immutable: named outlines by frame, calibration, edits, measures."""
