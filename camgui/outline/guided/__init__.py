"""The neural network: its inputs, layers and teaching."""
