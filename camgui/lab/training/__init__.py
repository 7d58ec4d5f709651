"""Training of the evidence network: `python -m camgui.lab.training DATA`."""
