"""The user's work and what it measures: studies, visits, scales and exams. All are immutable."""
