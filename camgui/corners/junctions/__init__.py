"""The corners themselves: where plain edges cross, and junctions fitted near the cuts."""
