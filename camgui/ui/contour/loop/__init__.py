"""The strip under a loop or a stack of slices."""
