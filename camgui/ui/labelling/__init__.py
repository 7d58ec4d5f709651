"""Labelling a data set: classes, masks that exist, and teaching the network."""
