"""The network's 3x3 convolution, on one thread and with its sums held in vector registers.

A matrix product would be shorter, but BLAS shares it among threads that then wait for each other:
on a busy machine that made a click several times slower.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from camgui.jit import bare_kernel

BLOCK = 8  # angles, and output channels, summed together


def convolve(x: np.ndarray, weights: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """Rectified convolution of float32 (angle, ring, channel) by (3, 3, channel, width) weights.

    Angles wrap round. Their number, and the width, must be multiples of `BLOCK`.
    """
    angles, rings, channels = x.shape
    width = len(bias)
    if angles % BLOCK or width % BLOCK or weights.shape != (3, 3, channels, width):
        raise ValueError(f"Cannot convolve {x.shape} by {weights.shape}.")
    padded = np.zeros((angles + 2, rings + 2, channels), np.float32)
    padded[1:-1, 1:-1], padded[0, 1:-1], padded[-1, 1:-1] = x, x[-1], x[0]
    total = np.empty((angles, rings, width), np.float32)
    _convolve(padded, weights, bias, total)
    return total


@bare_kernel
def _convolve(padded: np.ndarray, weights: np.ndarray, bias: np.ndarray, total: np.ndarray) -> None:
    angles, rings, width = total.shape
    for angle in range(0, angles, BLOCK):
        for channel in range(0, width, BLOCK):
            for ring in range(rings):
                _sum_block(padded, weights, bias, total, angle, ring, channel)


@intrinsic
def _sum_block(
    _: Any, padded: Any, weights: Any, bias: Any, total: Any, angle: Any, ring: Any, channel: Any
) -> Any:
    """Fill `total[angle : angle + BLOCK, ring, channel : channel + BLOCK]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kinds, (angle, ring, channel) = signature.args[:4], arguments[4:]
        arrays = [
            context.make_array(k)(context, builder, a)
            for k, a in zip(kinds, arguments, strict=False)
        ]
        vector, zero = ir.VectorType(ir.FloatType(), BLOCK), cgutils.intp_t(0)

        def address(array: int, *index: Any) -> Any:
            return cgutils.get_item_pointer(context, builder, kinds[array], arrays[array], index)

        def lanes(array: int, *index: Any) -> Any:
            return builder.bitcast(address(array, *index), vector.as_pointer())

        def spread(value: Any) -> Any:
            first = builder.insert_element(vector(None), value, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), BLOCK)(None))

        angles = [builder.add(angle, cgutils.intp_t(i)) for i in range(BLOCK)]
        start = builder.load(lanes(2, channel), align=4)
        sums = [cgutils.alloca_once_value(builder, start) for _ in angles]
        # Three rings lie together in memory, so one index runs over all their channels.
        depth = builder.mul(builder.extract_value(arrays[0].shape, 2), cgutils.intp_t(3))
        with (
            cgutils.for_range(builder, cgutils.intp_t(3)) as tap,
            cgutils.for_range(builder, depth) as k,
        ):
            weight = builder.load(lanes(1, tap.index, zero, k.index, channel), align=4)
            for at, running in zip(angles, sums, strict=True):
                value = builder.load(address(0, builder.add(at, tap.index), ring, k.index))
                product = builder.fmul(spread(value), weight, flags=["contract"])
                builder.store(
                    builder.fadd(builder.load(running), product, flags=["contract"]), running
                )
        for at, running in zip(angles, sums, strict=True):
            result = builder.load(running)
            positive = builder.fcmp_ordered(">", result, vector(None))
            builder.store(
                builder.select(positive, result, vector(None)), lanes(3, at, ring, channel), align=4
            )

    return types.void(padded, weights, bias, total, types.intp, types.intp, types.intp), generate
