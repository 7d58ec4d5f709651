"""The geometry: smash, creep and merge. They see the image only through a `Model`."""
