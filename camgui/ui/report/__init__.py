"""The PDF report and its preview."""
