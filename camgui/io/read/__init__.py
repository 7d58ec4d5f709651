"""Opening files as scans, with one module for each format. `formats.read_scan` chooses it."""
