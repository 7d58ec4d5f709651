"""Joining a jigsaw's pieces into a few regions. It needs no compiler."""
