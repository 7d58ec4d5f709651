"""Which scan each mask belongs to: by DICOM reference, by name, or by the user's pattern."""

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from camgui.errors import CamguiError
from camgui.io.guard import is_scan, looks_like_mask
from camgui.io.masks.files import MaskFile, mask_files
from camgui.io.names import plain, unique_stems, without_ending
from camgui.io.read.formats import file_kind
from camgui.io.read.listing import Problem, list_scans, mask_stem, scan_stem, walk_scans
from camgui.io.source import reading
from camgui.io.writing import real_path

NO_SCAN = "its name fits no scan"
RIVAL = "another mask fits the same scan"

# Folders and words that say what kind of file it is, not whose.
_KIND_OF_FOLDER = re.compile(
    r"(image|img|scan|mask|label|seg|segmentation|annotation|gt)s?(tr|ts)?|\.\."
)
_KIND_OF_FILE = re.compile(r"[-_. ](image|img|0000)$")
_NO_CLASS = re.compile(
    r"([-_. ]+((mask|seg|segmentation|label|annotation|gt|roi|instance)s?|\d+))+$", re.I
)


@dataclass
class Pairs:
    """Each scan's `masks`, and the files that have no scan or cannot be read, with the cause."""

    masks: dict[Path, list[MaskFile]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


def export_stems(scans: Iterable[Path], root: Path) -> dict[Path, str]:
    """The name, below a folder of exports and less its ending, that each scan's files get."""
    below = {scan: scan.relative_to(root) for scan in scans}
    stems = [(name.parent / scan_stem(name)).as_posix() for name in below.values()]
    names = [name.as_posix() for name in below.values()]
    return dict(zip(below, unique_stems(stems, names), strict=True))


def find_pairs(images: Path, masks: Path, pattern: str = "") -> Pairs:
    """Pair masks with scans. Each is a folder or a file. Two files pair whatever their names."""
    images, masks, pairs = images.absolute(), masks.absolute(), Pairs()
    for path in (images, masks):
        with reading(path.name):
            path.stat()
    files = mask_files(masks, pairs.problems)
    if images.is_file() and masks.is_file() and len(files) == 1:
        return Pairs({images: files})
    if images.is_dir():
        root, scans = images, _scans_in(images, files, pairs.problems)
    else:  # the scans beside it may have a better claim to a mask
        root, scans = images.parent, sorted({images, *next(walk_scans(images.parent))})
    if real_path(root).is_relative_to(real_path(masks)):
        files = _masks_among_scans(files, scans, _Matcher(scans, root, pattern))
    taken = {os.path.realpath(file.path) for file in files}
    scans = [scan for scan in scans if os.path.realpath(scan) not in taken]
    if not (scans and (files or pairs.problems)):
        raise CamguiError(f"there are no {'masks' if scans else 'scans'} there")
    matcher = _Matcher(scans, root, pattern)
    for file in filter(matcher.is_wanted, files):
        fits, word = matcher.scans_of(file)
        if images.is_file():
            if images in fits:
                pairs.masks.setdefault(images, []).append(replace(file, word=word))
        elif len(fits) == 1 or (file.sources and fits and fits == matcher.sources_of(file)):
            for scan in fits:
                pairs.masks.setdefault(scan, []).append(replace(file, word=word))
        elif fits:
            advice = (
                "put it in a sub-folder like its scan's, or add its scan's extension to its name"
            )
            pairs.problems.append(Problem(file.place, f"its name fits {len(fits)} scans: {advice}"))
        else:
            pairs.problems.append(Problem(file.place, NO_SCAN))
    _drop_rivals(pairs)
    if not (pairs.masks or pairs.problems):
        raise CamguiError(f"no mask there fits the {'pattern' if pattern else 'scan'}")
    return pairs


def _scans_in(folder: Path, files: list[MaskFile], problems: list[Problem]) -> list[Path]:
    """The folder's list, and any scan that is named like a mask and has a mask of its own."""
    listed = list_scans(folder, problems)
    stems = {plain(scan_stem(Path(file.names[0]))) for file in files}
    others = set(list_scans(folder, masks=True)).difference(listed, (file.path for file in files))
    return listed + sorted(p for p in others if plain(scan_stem(p)) in stems and is_scan(p))


def _masks_among_scans(
    files: list[MaskFile], scans: list[Path], matcher: "_Matcher"
) -> list[MaskFile]:
    """Where scans and masks share a folder, a mask is named after a scan and is not one itself."""
    listed = set(map(os.path.realpath, scans))

    def is_mask(file: MaskFile) -> bool:
        if not file.is_picture or mask_stem(file.path) or os.path.realpath(file.path) not in listed:
            return True
        fits, word = matcher.scans_of(file)
        return bool(fits) and ((matcher.has_pattern and not word) or looks_like_mask(file.path))

    return list(filter(is_mask, files))


def _drop_rivals(pairs: Pairs) -> None:
    """Leave out masks that compete for one scan, and report them.

    Masks that are numbered, or that name different classes, are several structures, and all stay.
    """
    for scan, files in list(pairs.masks.items()):
        # A label image beside a file of shapes was made from it.
        files = [file for file in files if file.is_picture or file.sources] or files
        # Beside case1_mask, case1_overlay is no class.
        kept = [file for file in files if not file.word] or files
        keys = {
            file.path if file.sources else (plain(file.word), *re.findall(r"\d+", _stem(file)))
            for file in kept
        }
        kept = kept if len(keys) == len(kept) else []
        pairs.problems += [Problem(file.place, RIVAL) for file in files if file not in kept]
        pairs.masks[scan] = kept
        if not kept:
            del pairs.masks[scan]


class _Matcher:
    """Finds the scans that a mask's name fits. Sub-folders tell scans of one name apart."""

    def __init__(self, scans: list[Path], root: Path, pattern: str) -> None:
        self._scans, self._root = scans, root
        of_scans, _, of_masks = pattern.rpartition("=")
        self._pattern = _Pattern(of_masks) if pattern else None
        self._exported = {stem: scan for scan, stem in export_stems(scans, root).items()}
        self._named: dict[str, list[Path]] = defaultdict(list)
        scan_pattern = _Pattern(of_scans) if of_scans else None
        for scan in scans:
            stem = scan_stem(scan)
            names = [scan.name, stem, _KIND_OF_FILE.sub("", plain(stem)), without_ending(scan.name)]
            if scan_pattern:
                names = [name for name, _ in scan_pattern.readings(self._below(scan))][:1]
            for key in set(map(_key, names)):
                self._named[key].append(scan)
        # Test_Image_1 and mask_1: if only a number tells the scans apart, it is their name.
        forms = {re.sub(r"\d+", "0", plain(scan_stem(scan))) for scan in scans}
        if not pattern and len(forms) == 1 and re.fullmatch(r"\D+0\D*|0\D+", forms.pop()):
            for scan in scans:
                self._named[_key(re.sub(r"\D", "", scan_stem(scan)))].append(scan)

    @property
    def has_pattern(self) -> bool:
        return self._pattern is not None

    def is_wanted(self, file: MaskFile) -> bool:
        return self._pattern is None or any(any(self._pattern.readings(it)) for it in file.names)

    def scans_of(self, file: MaskFile) -> tuple[list[Path], str]:
        """The scans that a mask may be of, and the class that its name gives."""
        referred = self.sources_of(file)
        if referred and len({self._uids[scan] for scan in referred}) == len(referred):
            return referred, ""
        for name in file.names:
            exported = self._exported.get((name.parent / scan_stem(Path(name))).as_posix())
            if exported and not (self._pattern or file.part or _same(exported, file.path)):
                return [exported], ""
            readings = self._pattern.readings(name) if self._pattern else _usual_readings(name)
            for scan_name, word in readings:
                named = [s for s in self._named.get(_key(scan_name), ()) if not _same(s, file.path)]
                # A pattern may spend folders on the name or the class.
                alone = self._pattern and self._pattern.has_folders and len(named) == 1
                if fits := named if alone else self._nearest(named, name):
                    return [scan for scan in fits if scan.name == name.name] or fits, word
        return referred, ""

    def sources_of(self, file: MaskFile) -> list[Path]:
        return [s for s, uid in self._uids.items() if uid in file.sources] if file.sources else []

    @cached_property
    def _uids(self) -> dict[Path, str]:
        from camgui.io.read.dicom import read_header, text_of

        uids = {}
        for scan in self._scans:
            with contextlib.suppress(CamguiError), reading(scan.name), scan.open("rb") as file:
                if file_kind(scan) == "DICOM":
                    uids[scan] = text_of(read_header(file), "SOPInstanceUID")
        return uids

    def _below(self, scan: Path) -> PurePosixPath:
        return PurePosixPath(scan.relative_to(self._root).as_posix())

    def _nearest(self, scans: list[Path], name: PurePosixPath) -> list[Path]:
        """The scans in the same sub-folders as a mask, or else in ones that end alike."""
        own, places = _folders(name), {scan: _folders(self._below(scan)) for scan in scans}
        exact = [scan for scan, place in places.items() if place == own]
        return exact or [s for s, p in places.items() if all(map(str.__eq__, p[::-1], own[::-1]))]


class _Pattern:
    """The user's pattern for file names, such as `{name}_{class}_*`.

    It fits the end of a path, with or without the extension.
    """

    def __init__(self, text: str) -> None:
        if text.count("{name}") != 1 or text.count("{class}") > 1:
            raise CamguiError("a pattern needs {name} once, as in mask_{name} or {name}_{class}")
        self.has_folders = "/" in (text := text.replace("\\", "/"))
        before, after = (
            re.escape(part).replace(r"\*", "[^/]*?").replace(r"\{class\}", "(?P<word>[^/]+?)")
            for part in text.split("{name}")
        )
        self._before, self._after = re.compile(f"(?i)(.*/)?{before}"), re.compile(f"(?i){after}")

    def readings(self, path: PurePosixPath) -> Iterator[tuple[str, str]]:
        """Each name and class that the path can be read as, the longest name first."""
        found: list[tuple[str, str]] = []
        for text in ((path.parent / scan_stem(Path(path))).as_posix(), path.as_posix()):
            cuts = range(len(text) + 1)
            heads = [(at, it) for at in cuts if (it := self._before.fullmatch(text[:at]))]
            tails = [(at, it) for at in cuts if (it := self._after.fullmatch(text[at:]))]
            found = found or [
                (text[start:end], (head.groupdict() | tail.groupdict()).get("word", ""))
                for start, head in heads
                for end, tail in tails
                if start < end and "/" not in text[start:end]
            ]
        return iter(sorted(found, key=lambda reading: -len(reading[0])))


def _usual_readings(name: PurePosixPath) -> Iterator[tuple[str, str]]:
    """The scan's name alone, with a word such as "mask", or followed by a class."""
    stem = scan_stem(Path(name))
    yield from ((whole, "") for whole in (name.name, stem, mask_stem(Path(name))) if whole)
    for gap in reversed(list(re.finditer(r"[-_. ]+(?=[^\W\d_])", stem))):
        word = _NO_CLASS.sub("", stem[gap.start() :]).lstrip("-_. ")
        yield stem[: gap.start()], re.sub(r"(?i)^(mask|seg|label)s?[-_. ]+", "", word)


def _key(name: str) -> str:
    return str(int(name)) if name.isdecimal() else plain(name)


def _stem(file: MaskFile) -> str:
    return scan_stem(Path(file.names[-1]))


def _folders(name: PurePosixPath) -> list[str]:
    return [part for part in map(plain, name.parent.parts) if not _KIND_OF_FOLDER.fullmatch(part)]


def _same(first: Path, second: Path) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)
