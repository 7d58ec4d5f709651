"""What training and teaching share, and teaching itself."""
