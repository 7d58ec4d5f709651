"""A pydicom plug-in for JPEG Lossless, through libjpeg-turbo.

Of pydicom's own two, one is under the GPL and the other crashes on a damaged frame.
"""

from typing import Any

import imagecodecs
from pydicom import uid

DECODER_DEPENDENCIES = dict.fromkeys([uid.JPEGLossless, uid.JPEGLosslessSV1], ("imagecodecs",))


def is_available(syntax: str) -> bool:
    return syntax in DECODER_DEPENDENCIES


def decode_frame(source: bytes, runner: Any) -> bytes:
    # The same space in and out: the DICOM header, not the stream, says what the bands are.
    space = "RGB" if runner.samples_per_pixel == 3 else None
    pixels = imagecodecs.jpeg8_decode(source, colorspace=space, outcolorspace=space)
    if space:
        runner.set_option("planar_configuration", 0)
    return pixels.astype(f"<u{runner.bits_allocated // 8}").tobytes()
