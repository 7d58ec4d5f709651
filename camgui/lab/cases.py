"""The public ultrasound cases, and the fixed rule that says which may be trained on."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from camgui.errors import CamguiError

SETS = ("breast", "hc18", "mmotu")


@dataclass(frozen=True)
class Case:
    """An image with its expert mask. `use` is "train", "validate" or "test"."""

    source: str
    use: str
    image_path: Path
    mask_path: Path
    click: tuple[int, int]
    mm_per_pixel: float | None
    circumference_mm: float | None

    def pixels(self) -> np.ndarray:
        return np.array(Image.open(self.image_path).convert("L"))

    def mask(self) -> np.ndarray:
        return np.array(Image.open(self.mask_path).convert("L")) > 0


def read_cases(data: Path) -> list[Case]:
    """Every fifth examination of `breast` and `hc18` validates, and the others train.

    `mmotu` never trains: its cases alternate between validation and the final test.
    """
    folder = data / "ultrasound"
    if not (folder / "cases.csv").is_file():
        raise CamguiError(f"{data} is not the data folder: it has no ultrasound/cases.csv.")
    examinations: dict[str, dict[str, int]] = {source: {} for source in SETS}
    cases = []
    for row in csv.DictReader((folder / "cases.csv").read_text(encoding="utf-8").splitlines()):
        source, name = row["set"], Path(row["image"]).stem
        seen = examinations[source]
        number = seen.setdefault(name.split("_")[0] if source == "hc18" else name, len(seen))
        if source == "mmotu":
            use = "test" if number % 2 else "validate"
        else:
            use = "validate" if number % 5 == 2 else "train"
        scale, circumference = (
            float(row[column]) if row[column] else None
            for column in ("mm_per_pixel", "circumference_mm")
        )
        click = (int(row["click_x"]), int(row["click_y"]))
        cases.append(
            Case(
                source,
                use,
                folder / row["image"],
                folder / row["mask"],
                click,
                scale,
                circumference,
            )
        )
    return cases
