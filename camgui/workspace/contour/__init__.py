"""What Contour mode does, with no Qt: gestures, edits, carrying and the exam."""
