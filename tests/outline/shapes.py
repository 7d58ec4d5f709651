"""Masks and outlines with known answers."""

from dataclasses import replace

import numpy as np

import camgui


def ellipse_mask(shape, centre, semi_axes, angle=0.0, spacing=(1.0, 1.0)):
    """`centre` is in pixels; `semi_axes` is in the unit of `spacing`, which is (dx, dy)."""
    ys, xs = np.indices(shape)
    places = (xs - centre[0]) * spacing[0] + 1j * (ys - centre[1]) * spacing[1]
    places *= np.exp(-1j * angle)
    return np.hypot(places.real / semi_axes[0], places.imag / semi_axes[1]) < 1


def disc_mask(centre, radius, shape=(120, 160)):
    return ellipse_mask(shape, centre, (radius, radius))


def outline_of(mask, **fields):
    return replace(camgui.outline_of(mask), **fields)


def disc(centre, radius, shape=(120, 160), **fields):
    return outline_of(disc_mask(centre, radius, shape), **fields)
