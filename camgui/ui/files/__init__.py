"""Folders, kept work, patient details and exports, as the window offers them."""
