"""Carrying an outline through a loop."""
