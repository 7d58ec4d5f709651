"""The measurement groups of a DICOM report: each outline and caliper, and the results."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from highdicom import sr
from pydicom import Dataset
from pydicom.dataelem import RawDataElement
from pydicom.sr.coding import Code
from pydicom.tag import Tag

from camgui.io.export.dicom_source import OUR_SCHEME, stable_uid
from camgui.study.exams.model import Result, caution
from camgui.study.model import Caliper, Structure
from camgui.study.table import MEASURES, Row

_STANDARD = {
    "area": Code("42798000", "SCT", "Area"),
    "perimeter": Code("131191004", "SCT", "Perimeter"),
    "longest_diameter": Code("103339001", "SCT", "Long Axis"),
    "perpendicular_diameter": Code("103340004", "SCT", "Short Axis"),
    "ellipse_major": Code("131187009", "SCT", "Major Axis"),
    "ellipse_minor": Code("131188004", "SCT", "Minor Axis"),
    "ellipse_circumference": Code("74551000", "SCT", "Circumference"),
    "distance": Code("410668003", "SCT", "Length"),
    "length_mm": Code("410668003", "SCT", "Length"),
    "width_mm": Code("103355008", "SCT", "Width"),
    "height_mm": Code("121207", "DCM", "Height"),
    "volume_ml": Code("118565006", "SCT", "Volume"),
    "hc_mm": Code("11984-2", "LN", "Head Circumference"),
    "bpd_mm": Code("11820-8", "LN", "Biparietal Diameter"),
    "ofd_mm": Code("11851-3", "LN", "Occipital-Frontal Diameter"),
    "gestational_age_days": Code("18185-9", "LN", "Gestational Age"),
    "edv_ml": Code("18026-5", "LN", "Left Ventricular End Diastolic Volume"),
    "esv_ml": Code("18148-7", "LN", "Left Ventricular End Systolic Volume"),
    "ef_percent": Code("18043-0", "LN", "Left Ventricular Ejection Fraction by US"),
    "fac_percent": Code("399287000", "SCT", "Left Ventricular Fractional Area Change"),
}
_ATTENUATION = Code("112181", "DCM", "Mean Attenuation Coefficient")
_HOUNSFIELD = Code("[hnsf'U]", "UCUM", "Hounsfield unit")
_ANSWERS = Code("373067005", "SCT", "No"), Code("373066001", "SCT", "Yes")
_RESULT_UNITS = {  # by the last word of a result's key
    "mm": ("mm", "millimeter"),
    "ml": ("ml", "milliliter"),
    "days": ("d", "day"),
    "percent": ("%", "percent"),
    "count": ("1", "no units"),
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
        return self.item.id, self.row["unit"], self.row["status"], self.row["method"], *self._values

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
        return sr.PlanarROIMeasurementsAndQualitativeEvaluations(
            tracking,
            referenced_region=sr.ImageRegion("POLYLINE", self._from_corner, image),
            measurements=self._measurements(),
            qualitative_evaluations=[
                _word("status", "Outline status", self.row["status"]),
                _word("method", "Outline method", self.row["method"]),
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
            name, unit = _code(key, label), _unit(*_UNITS[self.row["unit"]][power])
            if key == "mean_brightness" and self.row["brightness_unit"] == "HU":
                name, unit = _ATTENUATION, _HOUNSFIELD
            measurements.append(sr.Measurement(name, value, unit, referenced_coordinates=where))
        return measurements


def results_group(name: str, results: list[Result], source: Dataset) -> Any:
    """A result with no unit is a yes or a no."""
    numbers, words = [], []
    for result in results:
        code = _code(result.key, result.label)
        if unit := _RESULT_UNITS.get(result.key.rpartition("_")[2]):
            numbers.append(sr.Measurement(code, float(f"{result.value:.7g}"), _unit(*unit)))
        else:
            words.append(sr.QualitativeEvaluation(code, _ANSWERS[int(result.value)]))
    status = caution(*(view.outline for result in results for view in result.views))
    words.append(_word("status", "Outline status", status or "reviewed"))
    identifier = stable_uid(f"{source.SOPInstanceUID}/{results[0].views[0].structure.id}/{name}")
    return sr.MeasurementsAndQualitativeEvaluations(
        sr.TrackingIdentifier(identifier, name), measurements=numbers, qualitative_evaluations=words
    )


def _code(key: str, meaning: str) -> Code:
    return _STANDARD.get(key) or Code(key.replace("_", "")[:16].upper(), OUR_SCHEME, meaning)


def _word(key: str, meaning: str, word: str) -> Any:
    return sr.QualitativeEvaluation(_code(key, meaning), _code(word, word))


def _unit(symbol: str, meaning: str) -> Code:
    return Code(symbol, "UCUM", meaning)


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
