"""One file a format, each giving a Scan."""
