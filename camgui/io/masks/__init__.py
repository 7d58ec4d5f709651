"""Label images: reading them, matching them to scans, and painting them from a study."""
