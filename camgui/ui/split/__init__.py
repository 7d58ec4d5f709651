"""Two images side by side: two scans, for follow-up, or one picture by two models or methods."""
