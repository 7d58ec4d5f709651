"""Pixels to jigsaw: statistics, cells, smash, creep, merge, borders."""
