"""Files: reading scans, importing masks, saving work, and exporting it."""
