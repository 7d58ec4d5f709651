"""`camgui`: run a command, or open the window."""

import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from camgui.cli.parser import Parser
from camgui.errors import CamguiError
from camgui.release import version

# Each is a module of camgui.cli with `add_arguments(parser)` and `run(arguments) -> int`.
COMMANDS = {
    "segment": "cut images into pieces; write labels and tables of pieces and borders",
    "trace": "outline what a click or a drag points at, and measure it",
    "import": "make masks the saved work of their scans",
    "export": "write a folder's saved work as label images, COCO, volumes or a table",
    "teach": "tune the outlining network on your own reviewed outlines",
    "corners": "find corners, with their descriptors",
    "experiment": "reproduce the paper's Figures 11 to 14, against Harris and SUSAN",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0 on success, 1 if any file failed, 2 on a mistake in the command line."""
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()  # a batch worker starts here, and never returns
    # Our matrices are small: BLAS threads would only slow the start and crowd the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack some of our characters
        sys.stdout.reconfigure(errors="replace")
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        if words and words[0] in COMMANDS:
            return _run_command(words[0], words[1:])
        return _run_window(words)
    except CamguiError as error:
        print(f"camgui: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        _drop_output()
        return 141
    except OSError as error:  # such as printing to a full disk
        print(f"camgui: {error.filename or 'output'}: {error.strerror}", file=sys.stderr)
        if not error.filename:
            _drop_output()
        return 1


def _drop_output() -> None:
    """Or Python would try to write it again at exit, and complain."""
    if sys.stdout:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run_command(name: str, words: list[str]) -> int:
    # Importing numba makes many objects and no garbage: searching them is a sixth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    command = importlib.import_module(f"camgui.cli.{name}")
    parser = Parser(prog=f"camgui {name}", description=COMMANDS[name])
    command.add_arguments(parser)
    return command.run(parser.parse_words(words))


def _run_window(words: list[str]) -> int:
    commands = "".join(f"\n  {name:12}{purpose}" for name, purpose in COMMANDS.items())
    parser = Parser(
        prog="camgui",
        usage="camgui [FILE or FOLDER]\n       camgui COMMAND [--help] ...",
        description=f"With no command, open the window.\n\ncommands:{commands}",
    )
    parser.add_argument("path", nargs="?", type=Path, help="an image, a folder or a study")
    parser.add_argument("--version", action="store_true", help="print the version")
    if len(words) > 1 and not any(word.startswith("-") for word in words[:2]):
        parser.error(f"give one file or folder, or a command: {', '.join(COMMANDS)}")
    arguments = parser.parse_words(words)
    if arguments.version:
        print(f"camgui {version()}")
        return 0
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(os.environ.get(name) for name in screens):
        raise CamguiError("there is no display for the window; the commands need none (see --help)")
    from camgui.io.read.formats import quiet_decoders
    from camgui.ui.app import run

    quiet_decoders()
    return run(arguments.path)


if __name__ == "__main__":
    sys.exit(main())
