"""The measurement groups of a DICOM report: one for each outline and caliper."""

import uuid
from dataclasses import dataclass
from typing import Any

import numpy as np
from highdicom import sr
from pydicom import Dataset
from pydicom.dataelem import RawDataElement
from pydicom.sr.coding import Code
from pydicom.tag import Tag

from camgui.study.model import Caliper, Structure
from camgui.study.table import MEASURES, Row

_OURS = "99CAMGUI"  # a private coding scheme, for what the standard has no code for
_STANDARD = {
    "area": Code("42798000", "SCT", "Area"),
    "perimeter": Code("131191004", "SCT", "Perimeter"),
    "longest_diameter": Code("103339001", "SCT", "Long Axis"),
    "perpendicular_diameter": Code("103340004", "SCT", "Short Axis"),
    "distance": Code("410668003", "SCT", "Length"),
}
_UNITS = {
    "mm": [("1", "no units"), ("mm", "millimeter"), ("mm2", "square millimeter")],
    "px": [("1", "no units"), ("{pixels}", "pixels"), ("{pixels2}", "square pixels")],
}


@dataclass(frozen=True)
class Part:
    item: Structure | Caliper
    points: np.ndarray
    row: Row
    source: Dataset

    @property
    def kind(self) -> tuple[object, ...]:
        """Groups of one kind differ only in their numbers, points and frame."""
        return self.item.id, self.row["unit"], self.row["status"], *self._values

    def group(self) -> Any:
        # One structure keeps one identifier through the frames of a loop.
        identifier = stable_uid(f"{self.source.SOPInstanceUID}/{self.item.id}/{self.item.name}")
        tracking = sr.TrackingIdentifier(identifier, self.item.name)
        frames = [self.row["frame"]] if int(self.source.get("NumberOfFrames") or 1) > 1 else None
        image = sr.SourceImageForRegion(self.source.SOPClassUID, self.source.SOPInstanceUID, frames)
        if isinstance(self.item, Caliper):
            where = sr.CoordinatesForMeasurement("POLYLINE", self._from_corner, image)
            return sr.MeasurementsAndQualitativeEvaluations(
                tracking, measurements=self._measurements([where])
            )
        status = Code(self.row["status"].upper(), _OURS, self.row["status"])
        return sr.PlanarROIMeasurementsAndQualitativeEvaluations(
            tracking,
            referenced_region=sr.ImageRegion("POLYLINE", self._from_corner, image),
            measurements=self._measurements(),
            qualitative_evaluations=[
                sr.QualitativeEvaluation(Code("STATUS", _OURS, "Outline status"), status)
            ],
        )

    def filled_into(self, pattern: Dataset) -> Dataset:
        """This part's group, made from one of its kind that was read from a file."""
        if isinstance(self.item, Caliper):  # the only one of its kind
            return pattern
        values = iter(self._values.values())
        children = []
        for child in pattern.ContentSequence:
            if child.ValueType == "NUM":
                value = next(values)
                number = _copy(
                    child.MeasuredValueSequence[0],
                    NumericValue=f"{value:.7g}",
                    FloatingPointValue=value,
                )
                child = _copy(child, MeasuredValueSequence=[number])
            elif child.ValueType == "SCOORD":
                child = self._region(child)
            children.append(child)
        return _copy(pattern, ContentSequence=children)

    def _region(self, pattern: Dataset) -> Dataset:
        (image,) = pattern.ContentSequence
        if "ReferencedFrameNumber" in (reference := image.ReferencedSOPSequence[0]):
            reference = _copy(reference, ReferencedFrameNumber=self.row["frame"])
            image = _copy(image, ReferencedSOPSequence=[reference])
        region = _copy(pattern, ContentSequence=[image])
        tag, points = Tag("GraphicData"), self._from_corner.astype("<f4").tobytes()
        region[tag] = RawDataElement(tag, "FL", len(points), points, 0, False, True)
        return region

    @property
    def _from_corner(self) -> np.ndarray:
        return self.points + 0.5  # DICOM's 0,0 is the top left corner of the first pixel

    @property
    def _values(self) -> dict[str, float]:
        return {key: float(f"{self.row[key]:.7g}") for key in MEASURES if self.row[key] is not None}

    def _measurements(self, where: list[Any] | None = None) -> list[sr.Measurement]:
        measurements = []
        for key, value in self._values.items():
            label, power = MEASURES[key]
            name = _STANDARD.get(key) or Code(key.replace("_", "")[:16].upper(), _OURS, label)
            symbol, meaning = _UNITS[self.row["unit"]][power]
            unit = Code(symbol, "UCUM", meaning)
            measurements.append(sr.Measurement(name, value, unit, referenced_coordinates=where))
        return measurements


def stable_uid(text: str) -> str:
    return f"2.25.{uuid.uuid5(uuid.NAMESPACE_OID, text).int}"


def _copy(item: Dataset, **changes: Any) -> Dataset:
    """A changed copy. It claims the item's encoding, so pydicom writes the rest as it stands."""
    characters = item.original_character_set
    changed = set(map(Tag, changes))
    kept = {tag: element for tag, element in item.items() if tag not in changed}
    copy = Dataset(kept, parent_encoding=characters)
    implicit, little_endian = item.original_encoding
    copy.set_original_encoding(implicit, little_endian, characters)
    for keyword, value in changes.items():
        setattr(copy, keyword, value)
    return copy
