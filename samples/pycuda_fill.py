"""trispawn from PyCUDA: fills a GPUArray in PyCUDA's own context, then makes the same values in a
kernel of our own with the device header."""

from pathlib import Path

import numpy as np
import pycuda.autoinit  # noqa: F401
from pycuda import gpuarray
from pycuda.compiler import SourceModule

import trispawn

COUNT, SEED = 1 << 20, 7
INCLUDE = Path(__file__).resolve().parents[1] / "include"  # or PREFIX/include, once installed

SOURCE = """
#include <trispawn/device.h>

__global__ void normals(float *values, unsigned long long seed) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = trispawn_normal_at(seed, i, 10, 2);
}
"""


def main() -> None:
    filled = gpuarray.empty(COUNT, np.float32)
    trispawn.fill(filled, "normal:10,2", seed=SEED)

    own = gpuarray.empty(COUNT, np.float32)
    normals = SourceModule(SOURCE, include_dirs=[str(INCLUDE)]).get_function("normals")
    normals(own, np.uint64(SEED), block=(256, 1, 1), grid=(COUNT // 256, 1))

    values = filled.get()
    print(f"mean {values.mean():.3f}, deviation {values.std():.3f}")
    print("the kernel gives the same bits:", values.tobytes() == own.get().tobytes())


if __name__ == "__main__":
    main()
