"""The pointer tools of Contour mode."""
