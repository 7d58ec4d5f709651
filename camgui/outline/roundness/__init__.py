"""The paper's method: whole jigsaw pieces, aggregated."""
