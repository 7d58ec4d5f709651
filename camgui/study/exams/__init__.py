"""Exams: from outlines to the few numbers that go in the notes. `catalogue` lists them."""
