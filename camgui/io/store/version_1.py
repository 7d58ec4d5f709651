"""Bringing a study of version 1 up to version 2."""

from dataclasses import replace

from camgui.io.store.records import Record, require, unpack
from camgui.study.model import Study


def upgraded(record: Record) -> Record:
    """The same file as version 2 would have written it, but that it has no hash of the pixels."""
    return record | {
        "scan": record["scan"] | {"pixels": ""},
        "exam": "",
        "choices": {},
        "empty_frames": [],
        "structures": [
            item | {"role": "", "class": None, "outlines": [_outline(o) for o in item["outlines"]]}
            for item in record["structures"]
        ],
        "calipers": [item | {"role": ""} for item in record["calipers"]],
    }


def with_channels_joined(study: Study, channels: int) -> Study:
    """Version 1 took each channel of a hyperstack for a frame.

    A structure that was outlined on several channels of one time becomes one for each channel.
    """
    calipers = tuple(replace(item, frame=item.frame // channels) for item in study.calipers)
    structures, next_id = [], study.next_id
    for item in study.structures:
        if len({page // channels for page in item.outlines}) == len(item.outlines):
            outlines = {page // channels: outline for page, outline in item.outlines.items()}
            structures.append(replace(item, outlines=outlines))
            continue
        for channel in sorted({page % channels for page in item.outlines}):
            pages = [page for page in item.outlines if page % channels == channel]
            outlines = {page // channels: item.outlines[page] for page in pages}
            name = f"{item.name}, channel {channel + 1}"
            structures.append(replace(item, id=next_id, name=name, outlines=outlines))
            next_id += 1
    return replace(study, structures=tuple(structures), calipers=calipers)


def _outline(old: Record) -> Record:
    """Version 1 traced from all the clicks and then replayed the strokes: that is their order."""
    require(old["origin"] in ("clicked", "edited", "propagated"))
    clicks = [
        {"edit": "click", "point": point, "include": kind == "include"}
        for kind in ("include", "exclude")
        for point in old[kind]
    ]
    strokes = [
        {"edit": "stroke", **stroke, "points": unpack(stroke["points"], least=1)}
        for stroke in old["strokes"]
    ]
    # It called an accepted carry "edited", though nothing else with a method and no edits.
    accepted = old["origin"] == "edited" and old["method"] != "drawn" and not clicks + strokes
    return old | {
        "carried": accepted or old["origin"] == "propagated",
        "reviewed": old["origin"] != "propagated",
        "doubtful": False,
        "landmarks": None,
        "edits": clicks + strokes,
        "others": [],
    }
