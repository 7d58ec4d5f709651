import doctest
import os
import pydoc
import subprocess
import sys

import pytest

import camgui

DOCUMENTED = [name for name in camgui.__all__ if callable(getattr(camgui, name))]


@pytest.mark.parametrize("name", DOCUMENTED)
def test_every_public_name_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    thing = getattr(camgui, name)
    names = dict(vars(sys.modules[thing.__module__]))
    example = doctest.DocTestParser().get_doctest(thing.__doc__ or "", names, name, None, 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried
    assert not failed


def test_the_version_is_text():
    assert isinstance(camgui.__version__, str)


def test_a_damaged_kernel_is_compiled_again(tmp_path):
    script = """
import numpy as np
from camgui.lab.susan import susan_response
print(susan_response(np.eye(9, dtype=np.float32) * 99, 20.0, 0.5).sum())
"""

    def run():
        environment = os.environ | {"CAMGUI_CACHE": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", script], env=environment)

    first = run()
    kept = [path for path in tmp_path.rglob("*") if path.is_file()]
    for path in kept:
        path.write_bytes(path.read_bytes()[:100])
    assert run() == first
    assert kept
    assert all(path.stat().st_size > 100 for path in kept)


def test_help_does_not_spell_out_numpys_aliases():
    pages = {name: pydoc.render_doc(getattr(camgui, name)) for name in DOCUMENTED}
    assert not [name for name, page in pages.items() if "numpy._typing" in page]
