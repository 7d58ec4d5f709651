"""Saved work in the window: its banner, recovery, and portable `.camgui` files."""
