from dataclasses import replace

import numpy as np
import pytest

from camgui import Scan, Study, outline_of
from camgui.io.store.migration import from_version_2
from camgui.outline.edits import Drag


@pytest.mark.parametrize(("axis", "point"), [(0, (12, 33)), (1, (47, 6))])
def test_old_work_is_mirrored_with_its_clip(axis, point):
    mask = np.zeros((40, 60), bool)
    mask[5:20, 10:30] = True
    mask[8:12, 14:18] = False
    outline = replace(outline_of(mask), edits=(Drag((12, 6), (28, 18)),))
    study = Study().with_outlines(1, {0: outline}).with_caliper(2, 0, (12, 6), (20, 6))
    scan = replace(Scan.from_arrays([np.zeros(mask.shape)]), flipped_axis=axis)
    mirrored = from_version_2(study, scan)
    new = mirrored.outline(1, 0)
    assert np.array_equal(new.mask, np.flip(mask, axis))
    assert new.area() == pytest.approx(outline.area())
    assert new.across[0] == mirrored.caliper(2).start == point
