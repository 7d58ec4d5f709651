"""The image view: zoom, pan, tone, pointer tools and overlays drawn at screen resolution."""
