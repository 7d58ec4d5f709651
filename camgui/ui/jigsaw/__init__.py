"""Jigsaw mode: watch the segmentation form, and inspect its pieces and borders."""
