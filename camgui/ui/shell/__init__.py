"""The parts of the window that every mode shares."""
