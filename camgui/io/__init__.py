"""Reading scans, saving studies, exports."""
