# PyInstaller's recipe for the self-contained app: python3 packaging/bootstrap.py app
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

HERE = Path(SPECPATH)
ROOT = HERE.parent
ICONS = ROOT / "resources" / "icons"
sys.path.insert(0, str(ROOT))
notices = runpy.run_path(str(HERE / "notices.py"))


def precompiled_kernels():
    """Compile every kernel now, so that the app's first start need not."""
    from camgui import precompiled

    if not precompiled.suit_this_processor():
        return []
    cache = ROOT / "build" / "cache"
    shutil.rmtree(cache, ignore_errors=True)
    variables = os.environ | precompiled.TARGET | {"CAMGUI_CACHE": str(cache)}
    subprocess.run([sys.executable, "-m", "camgui.lab.warm_up"], env=variables, check=True)
    return [(str(cache / "kernels"), "camgui/resources/kernels")]


ours = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "camgui").rglob("*.py")
    if "training" not in path.parts
]
CODECS = "shared shared_cython imcd jpeg8 jpegls jpeg2k jpegxl png tiff zstd zlib deflate lzma"
codecs = [f"imagecodecs._{name}" for name in [*CODECS.split(), "ccitt", "webp"]]
analysis = Analysis(
    [str(HERE / "launch.py")],
    pathex=[str(ROOT), str(HERE)],
    datas=[
        (str(ROOT / "resources"), "camgui/resources"),
        *precompiled_kernels(),
        # It is never run here, but is part of the hash that names its package's kernels.
        (str(ROOT / "camgui" / "lab" / "training" / "*.py"), "camgui/lab/training"),
        (str(ROOT / "camgui" / "__init__.pyi"), "camgui"),
        *collect_data_files("highdicom"),
        *collect_data_files("pydicom", includes=["**/examples_ybr_color.dcm"]),  # the Echo loop
        *copy_metadata("camgui"),  # for its version
    ],
    # Commands, the public API and the image codecs are all imported by name.
    hiddenimports=ours + codecs,
    excludes=[
        *("torch", "jax", "pytest", "hypothesis", "mypy", "setuptools", "tkinter"),
        *("scipy", "skimage", "matplotlib", "SimpleITK", "pygments", "PIL._avif"),
        *("gdcm", "_gdcm", "jpeg_ls", "readline"),  # unused, and readline is under the GPL
        *("PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick", "camgui.lab.training"),
    ],
    # The hash that names the folder of compiled kernels needs their source files.
    module_collection_mode={"camgui": "py"},
)


def needed(entry):
    """Leave out Qt's translations and software OpenGL, and the record of where the app was built."""
    parts = Path(entry[0]).parts
    return "translations" not in parts and parts[-1] not in ("direct_url.json", "opengl32sw.dll")


def credited(entry):
    """A system library whose licence cannot be found is left for the user's system to supply."""
    path = Path(entry[1])
    if entry[2] == "BINARY" and notices["is_of_the_system"](path):
        if not notices["system_licence"](path)[1]:
            print(f"Left out {path.name}: its licence is not on this system.")
            return False
    return True


analysis.datas = [entry for entry in analysis.datas if needed(entry)]
analysis.binaries = [entry for entry in analysis.binaries if needed(entry) and credited(entry)]
sources = [source for _, source, _ in (*analysis.pure, *analysis.binaries, *analysis.datas)]
notices["refuse_gpl_ffmpeg"](sources)
NOTICES, ICON = ROOT / "build" / "THIRD-PARTY-NOTICES.txt", ROOT / "build" / "camgui.ico"
NOTICES.write_text(notices["notices"](sources), "utf-8")
beside = [ROOT / "LICENSE", NOTICES]
if sys.platform == "darwin":  # a bundle travels alone, so they go inside it
    analysis.datas += [(path.name, str(path), "DATA") for path in beside]
Image.open(ICONS / "camgui.png").save(ICON)
archive = PYZ(analysis.pure)


def program(name, console):
    icon = None if sys.platform == "linux" else str(ICON)
    return EXE(
        archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon
    )


# A Windows program has either a console or none, so the commands get a program of their own.
programs = [program("camgui", console=sys.platform == "linux")]
if sys.platform == "win32":
    programs.append(program("camgui-cli", console=True))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="camgui")

if sys.platform == "linux":
    beside += [HERE / "camgui.desktop", HERE / "add-to-menu.sh", ICONS / "camgui.svg"]
    # Not the libraries that wheels bring with them: `strip` damages those.
    for pattern in ("libpython*", "**/lib-dynload/*.so", "llvmlite/**/*.so", "numba/**/*.so"):
        subprocess.run(["strip", *Path(folder.name, "_internal").glob(pattern)], check=False)
for path in beside:
    shutil.copy(path, folder.name)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="camgui.app",
        icon=str(ICONS / "camgui.png"),
        info_plist={"NSHighResolutionCapable": True},
    )
