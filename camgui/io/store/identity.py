"""Whether two files show the same pixels, and how their tags differ.

Work is filed under a hash of the file's bytes. To find it from another file, such as an anonymised
copy, it is also indexed by a quick hash of a few frames, and confirmed by a hash of them all.
"""

import contextlib
import copy
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from camgui.errors import CamguiError
from camgui.io.read.formats import read_scan
from camgui.io.scan import LostFrame, Scan
from camgui.io.source import fingerprint
from camgui.io.store import journal, places
from camgui.study.model import SECOND_VIEW, Study

_SAMPLED_FRAMES = 7
_TAG_DIGITS = 4  # enough to show that tags differ, and too few to recover them from
_sample_hashes: WeakKeyDictionary[Scan, str] = WeakKeyDictionary()
_pixel_hashes: WeakKeyDictionary[Scan, str] = WeakKeyDictionary()


@dataclass(frozen=True)
class Identity:
    """The hashes of a scan. Version 1 kept only the first, and version 2 the first two."""

    fingerprint: str  # of the file's bytes
    sample: str = ""  # of a few frames
    pixels: str = ""  # of every frame
    tags: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Match:
    """How another file that shows a scan's pixels differs from it.

    `differences` has any of "patient", "examination" and "scale", or is None if the other file's
    tags are not known. The match is `confirmed` if every frame could be compared.
    """

    differences: tuple[str, ...] | None
    confirmed: bool

    def __str__(self) -> str:
        if self.differences is None:
            tags = "It may be another patient's: its tags can no longer be read."
        elif self.differences:
            *most, last = self.differences
            tags = f"It has a different {', '.join(most)}{' and ' * bool(most)}{last}."
        else:
            tags = "Its patient, examination and scale are the same."
        return tags + " Not every frame could be compared." * (not self.confirmed)

    def transferred(self, study: Study) -> Study:
        """The part of the other file's work that holds on this one. A scale never does."""
        for item in () if self.confirmed else study.structures:
            outlines = {frame: replace(it, reviewed=False) for frame, it in item.outlines.items()}
            study = study.with_outlines(item.id, outlines)
        return study.calibrated(None).with_choice(SECOND_VIEW, None)


def identity_of(scan: Scan) -> Identity:
    """The first call on a scan decodes every frame."""
    for _ in hash_pixels(scan):
        pass
    return Identity(scan.fingerprint, _sample_hash(scan), _pixel_hashes[scan], _tag_hashes(scan))


def hash_pixels(scan: Scan) -> Iterator[None]:
    """Do the slow part of `identity_of`, in steps that a job can cancel."""
    if scan not in _pixel_hashes:
        # A decoder of its own, or this and the frame on screen would make each other seek.
        own = replace(scan, decode=copy.copy(scan.decode)) if scan.sequential else scan
        digest = _digest(scan)
        for index in range(len(scan)):
            with contextlib.suppress(LostFrame):
                digest.update(own.picture(index).data)
            yield
        _pixel_hashes[scan] = digest.hexdigest()


def compare(other: Identity, scan: Scan, nearby: Iterable[Path] = ()) -> Match | None:
    """How the file that `other` identifies differs from a scan, or None if its pixels do.

    Hashes that an earlier version did not keep are taken from that file, if it is still where it
    was last edited or among `nearby`.
    """
    indexed = _indexed(scan, other.fingerprint)
    if not indexed and other.sample != _sample_hash(scan):
        return None
    own = identity_of(scan)
    if not other.pixels:
        other = indexed or other
    if not other.pixels and (original := _file_with(other.fingerprint, nearby)):
        other = identity_of(original)
    if other.pixels and other.pixels != own.pixels:
        return None
    differences = tuple(name for name in own.tags if other.tags.get(name) != own.tags[name])
    confirmed = own.pixels in (other.pixels, other.sample)  # a short loop's sample is all of it
    return Match(differences if other.tags else None, confirmed)


def add_to_index(scan: Scan) -> None:
    """Let a scan's work be found from other files. `complete_index` does the slow part."""
    if not _indexed(scan, scan.fingerprint):
        quick = Identity(scan.fingerprint, _sample_hash(scan), tags=_tag_hashes(scan))
        _write(identity_of(scan) if len(scan) <= _SAMPLED_FRAMES else quick)


def complete_index(scan: Scan) -> Iterator[None]:
    """Add the hash of every frame to a scan's entry, in steps that a job can cancel."""
    with contextlib.suppress(CamguiError, OSError):  # the work itself is safe
        if not (_indexed(scan, scan.fingerprint) or Identity("")).pixels:
            yield from hash_pixels(scan)
            _write(identity_of(scan))


def lookalikes(scan: Scan) -> list[Identity]:
    """The other files with saved work that have the same few frames. This is quick."""
    names = {path.name for path in places.index_folder(_sample_hash(scan)).glob("[!.]*")}
    return [found for name in sorted(names - {scan.fingerprint}) if (found := _indexed(scan, name))]


def _indexed(scan: Scan, key: str) -> Identity | None:
    sample = _sample_hash(scan)
    try:
        return Identity(**json.loads((places.index_folder(sample) / key).read_bytes()))
    except OSError:
        return None
    except (ValueError, TypeError):  # version 2's entries are empty
        return Identity(key, sample)


def _write(identity: Identity) -> None:
    path = places.index_folder(identity.sample) / identity.fingerprint
    places.write_private(path, json.dumps(asdict(identity)).encode(), overwrite=True)


def _file_with(key: str, nearby: Iterable[Path]) -> Scan | None:
    for path in filter(None, [journal.last_path(key), *nearby]):
        with contextlib.suppress(CamguiError):
            if path.is_file() and fingerprint(path) == key:
                return read_scan(path)
    return None


def _sample_hash(scan: Scan) -> str:
    """Version 2 filed its work under this hash, so it must never change."""
    if scan not in _sample_hashes:
        digest = _digest(scan)
        reach = min(len(scan), _SAMPLED_FRAMES) if scan.sequential else len(scan)
        spread = np.linspace(0, reach - 1, _SAMPLED_FRAMES, dtype=int).tolist()
        for index in sorted({*spread, len(scan) - 1}):
            shown = scan.stored_order.index(index) if scan.stored_order else index
            with contextlib.suppress(LostFrame):
                digest.update(scan.picture(shown).data)
        _sample_hashes[scan] = digest.hexdigest()
    return _sample_hashes[scan]


def _tag_hashes(scan: Scan) -> dict[str, str]:
    """Salted with the pixels, so that they do not link one patient's files to each other."""
    who, regions = scan.details, scan.scale.regions
    tags = {
        "patient": [who.name, who.id, who.birth_date, who.sex],
        "examination": [scan.visit_key, scan.date],
        "scale": [[it.box, it.mm_per_pixel] for it in regions],
    }
    texts = {name: _sample_hash(scan) + json.dumps(tags[name], default=float) for name in tags}
    return {name: hashlib.sha256(texts[name].encode()).hexdigest()[:_TAG_DIGITS] for name in tags}


def _digest(scan: Scan) -> "hashlib._Hash":
    return hashlib.sha256(repr((len(scan), *scan.shape)).encode())
