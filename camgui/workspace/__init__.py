"""What is open, the selection, undo and pending edits. No Qt."""
