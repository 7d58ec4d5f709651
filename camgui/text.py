"""Counting things in messages, and sorting names that have numbers in them."""

import re


def counted(count: int, noun: str) -> str:
    """Such as "1 frame" or "3 frames"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def in_number_order(name: str) -> str:
    """A key for sorting names, which puts "Lesion 9" before "Lesion 10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)
