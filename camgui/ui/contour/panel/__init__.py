"""The parts of Contour mode's side panel."""
