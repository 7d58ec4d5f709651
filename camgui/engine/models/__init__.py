"""The statistics: what pieces may differ in, and how surely they do."""
