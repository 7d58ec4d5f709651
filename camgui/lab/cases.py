"""The public ultrasound cases, and the fixed rule that says which may be trained on."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from camgui.errors import CamguiError
from camgui.outline.shapes.geometry import Pixel

TAUGHT = (
    *("breast", "uclm", "busbra", "hc18", "carotid", "nerve", "vessel", "symphysis", "labour"),
    *("fetal-heart", "thorax"),
)
UNSEEN = ("mmotu", "ventricle", "atrium", "nodule", "gland")
SETS = TAUGHT + UNSEEN


@dataclass(frozen=True)
class Case:
    """An image with its expert mask. `use` is "train", "validate" or "test"."""

    source: str
    use: str
    group: str  # the patient or examination
    image_path: Path
    mask_path: Path
    click: Pixel
    drag: tuple[Pixel, Pixel]
    crossing: tuple[Pixel, Pixel]
    mm_per_pixel: float | None
    circumference_mm: float | None

    def pixels(self) -> np.ndarray:
        return np.array(Image.open(self.image_path).convert("L"))

    def mask(self) -> np.ndarray:
        return np.array(Image.open(self.mask_path).convert("L")) > 0


def read_cases(data: Path) -> list[Case]:
    """Every fifth group of a set that is marked `train` validates, and the others train.

    Sets marked `score` never train: their groups alternate between validation and the final test.
    """
    folder = data / "ultrasound"
    if not (folder / "cases.csv").is_file():
        raise CamguiError(f"{data} is not the data folder: it has no ultrasound/cases.csv.")
    # Numbered by the images' folder, so that sets which share images share their split.
    groups: dict[Path, dict[str, int]] = defaultdict(dict)
    cases = []
    for row in csv.DictReader((folder / "cases.csv").read_text(encoding="utf-8").splitlines()):
        seen = groups[Path(row["image"]).parent]
        number = seen.setdefault(row["group"], len(seen))
        if row["use"] == "train":
            use = "validate" if number % 5 == 2 else "train"
        else:
            use = "test" if number % 2 else "validate"
        click, start, end, *crossing = (
            (int(row[column.format("x")]), int(row[column.format("y")]))
            for column in ("click_{}", "drag_{}1", "drag_{}2", "crossing_{}1", "crossing_{}2")
        )
        scale, circumference = (
            float(row[column]) if row[column] else None
            for column in ("mm_per_pixel", "circumference_mm")
        )
        image, mask = folder / row["image"], folder / row["mask"]
        cases.append(
            Case(
                row["set"],
                use,
                row["group"],
                image,
                mask,
                click,
                (start, end),
                (crossing[0], crossing[1]),
                scale,
                circumference,
            )
        )
    return cases
