"""The jigsaw's borders as chains of points, and the paper's cutting of them into straight runs."""
