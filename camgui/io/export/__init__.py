"""Writing outlines and results for other programs, with one module for each format."""
