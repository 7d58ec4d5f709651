import os
import subprocess
import sys

PROGRAM = """
from concurrent.futures import ThreadPoolExecutor
import numpy as np
from threadpoolctl import threadpool_info

def threads():
    return {it["num_threads"] for it in threadpool_info() if "numpy" in it["filepath"]}

before, during = threads(), []
import camgui
from camgui.outline.guided import layers, predict

predict.forward = lambda *arguments: during.append(threads()) or layers.forward(*arguments)
pixels = np.random.default_rng(0).random((60, 60))
assert threads() == before
with ThreadPoolExecutor(3) as pool:
    pool.submit(camgui.trace, pixels, [(30, 30)]).result()
    camgui.trace(pixels, [(30, 30)])
    assert len(during) == 4 and all(seen <= {1} for seen in during), during
    list(pool.map(camgui.trace, [pixels] * 9, [[(30, 30)]] * 9))
    assert pool.submit(camgui.trace, pixels, [(-5, -5)]).exception()
    assert threads() == before
"""


def test_blas_is_limited_only_during_a_call_from_any_thread():
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2", "OMP_NUM_THREADS": "2"}
    subprocess.run([sys.executable, "-c", PROGRAM], env=environment, check=True)
