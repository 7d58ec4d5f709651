"""Files in each format and codec that camgui reads, made to order."""

import struct

import cv2
import imagecodecs
import nibabel
import nrrd
import numpy as np
import pydicom
import tifffile
from PIL import Image
from pydicom import uid
from pydicom.encaps import encapsulate

from tests.io.made import dark_disc, dicom

JPEG_XL = uid.UID("1.2.840.10008.1.2.4.110")


def rle(pixels):
    samples = pixels.astype(pixels.dtype.newbyteorder(">")).view(np.uint8)
    planes = samples.reshape(pixels.shape[0] * pixels.shape[1], -1).T
    segments = [imagecodecs.packbits_encode(plane.tobytes()) for plane in planes]
    segments = [segment + bytes(len(segment) % 2) for segment in segments]
    starts = np.cumsum([64, *map(len, segments[:-1])])
    return struct.pack("<16I", len(starts), *starts, *[0] * (15 - len(starts))) + b"".join(segments)


def lossless_jpeg(pixels):
    space = "RGB" if pixels.ndim == 3 else None
    bits = 8 * pixels.itemsize
    return imagecodecs.jpeg8_encode(
        pixels, lossless=True, bitspersample=bits, colorspace=space, outcolorspace=space
    )


ENCODERS = {
    uid.JPEGBaseline8Bit: lambda pixels: imagecodecs.jpeg8_encode(pixels, 100, subsampling="444"),
    uid.JPEGLosslessSV1: lossless_jpeg,
    uid.JPEGLSLossless: imagecodecs.jpegls_encode,
    uid.JPEG2000Lossless: lambda pixels: imagecodecs.jpeg2k_encode(pixels, codecformat="j2k"),
    uid.HTJ2KLossless: lambda pixels: imagecodecs.htj2k_encode(pixels, reversible=True),
    JPEG_XL: lambda pixels: imagecodecs.jpegxl_encode(pixels, lossless=True, effort=1),
    uid.RLELossless: rle,
}
if not hasattr(imagecodecs, "htj2k_encode"):  # older versions only decode it
    del ENCODERS[uid.HTJ2KLossless]


def compressed(path, syntax, streams, like, fragments=1, table=False, **tags):
    """A DICOM file of these streams, with the header that the pixels `like` would have."""
    file = pydicom.dcmread(dicom(path, like, **tags))
    file.file_meta.TransferSyntaxUID = syntax
    file.PixelData = encapsulate([bytes(s) for s in streams], fragments, has_bot=table)
    file["PixelData"].VR, file["PixelData"].is_undefined_length = "OB", True
    file.save_as(path, implicit_vr=False, little_endian=True, force_encoding=True)
    return path


def clip(path, frames, codec="mp4v", rate=25):
    size = frames[0].shape[1], frames[0].shape[0]
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*codec), rate, size)
    for frame in frames:
        writer.write(np.dstack([frame] * 3))
    writer.release()
    return path


def every_format(folder):
    """Write a dark disc in each format and codec. Gives {path: count of frames}."""
    disc = dark_disc()
    frames, deep, image = np.stack([disc] * 5), disc.astype(np.uint16), Image.fromarray(disc)
    stills, loops = [], []

    def still(name):
        stills.append(folder / name)
        return folder / name

    def loop(name):
        loops.append(folder / name)
        return folder / name

    for suffix in ("png", "jpg", "bmp", "webp", "gif"):
        image.save(still(f"still.{suffix}"))
    still("deep.png").write_bytes(imagecodecs.png_encode(np.dstack([deep] * 3)))
    first, *rest = (Image.fromarray(dark_disc(seed=seed)) for seed in (4, 3, 2, 1, 0))
    for suffix in ("png", "webp", "gif"):
        first.save(loop(f"loop.{suffix}"), save_all=True, append_images=rest, duration=40)
    for codec in (None, "lzw", "zlib", "packbits", "zstd", "lzma", "jpeg"):
        predictor = codec in ("lzw", "zlib")
        tifffile.imwrite(
            loop(f"{codec}.tif".lower()), frames, compression=codec, predictor=predictor
        )
    tifffile.imwrite(still("12-bit.tif"), deep, bitspersample=12)
    tifffile.imwrite(still("float.tif"), disc.astype("f4"), compression="zlib", predictor=True)
    image.convert("YCbCr").save(still("ycbcr.tif"))
    dicom(loop("uncompressed.dcm"), frames)
    for number, (syntax, encode) in enumerate(ENCODERS.items()):
        compressed(loop(f"codec-{number}.dcm"), syntax, map(encode, frames), frames)
    twelve = imagecodecs.jpeg8_encode(deep, 100, bitspersample=12)
    compressed(still("12-bit.dcm"), uid.JPEGExtended12Bit, [twelve], deep, bits=12)
    clip(loop("clip.avi"), frames, "MJPG")
    clip(loop("clip.mov"), frames)
    stream = clip(loop("clip.mp4"), frames).read_bytes()
    compressed(loop("mpeg.dcm"), uid.MPEG4HP41, [stream], frames)
    for name in ("volume.nii", "volume.nii.gz"):
        nibabel.save(nibabel.Nifti1Image(frames.T, np.diag([-0.5, -0.5, 2, 1])), loop(name))
    nrrd.write(str(loop("volume.nrrd")), frames.T, {"spacings": [0.5, 0.5, 2]})
    return dict.fromkeys(stills, 1) | dict.fromkeys(loops, 5)
