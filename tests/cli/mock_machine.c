/* A machine for a copy of the command line to run on, which the linker puts in place of the real
 * one.
 *
 *   MOCK_ROOT  a folder that stands for / wherever the library opens /proc/self/cgroup or /sys
 *   MOCK_CPUS  "BITS ALLOWED": the length of the kernel's CPU mask, and how many of its last cores
 *              the process may use
 *   MOCK_GPU   the trouble with a GPU that seems to be there: "no-code", "no-memory", or
 *              "runs-out", which allows one allocation. It says on stderr when that trouble is met.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int __real_open(const char *path, int flags, mode_t mode);

int __wrap_open(const char *path, int flags, mode_t mode) {
    char moved[PATH_MAX];
    bool mocked = strcmp(path, "/proc/self/cgroup") == 0 || strncmp(path, "/sys/", 5) == 0;
    (void)snprintf(moved, sizeof moved, "%s%s",
                   mocked && getenv("MOCK_ROOT") ? getenv("MOCK_ROOT") : "", path);
    return __real_open(moved, flags, mode);
}

int __real_sched_getaffinity(pid_t process, size_t bytes, cpu_set_t *mask);

int __wrap_sched_getaffinity(pid_t process, size_t bytes, cpu_set_t *mask) {
    char *cpus = getenv("MOCK_CPUS");
    if (!cpus)
        return __real_sched_getaffinity(process, bytes, mask);
    size_t bits = strtoul(cpus, &cpus, 10), allowed = strtoul(cpus, NULL, 10);
    if (bytes * CHAR_BIT < bits) {
        errno = EINVAL;
        return -1;
    }
    CPU_ZERO_S(bytes, mask);
    for (size_t core = bits - allowed; core < bits; core++)
        CPU_SET_S(core, bytes, mask);
    return 0;
}

#ifdef TS_CUDA
#include <cuda_runtime_api.h>
#pragma GCC diagnostic ignored "-Wunused-parameter"

static bool suffers(const char *trouble) {
    bool met = getenv("MOCK_GPU") && strcmp(getenv("MOCK_GPU"), trouble) == 0;
    if (met)
        (void)fprintf(stderr, "mock: %s\n", trouble);
    return met;
}

cudaError_t __wrap_cudaGetDeviceCount(int *count) {
    *count = getenv("MOCK_GPU") != NULL;
    return cudaSuccess;
}

cudaError_t __wrap_cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
    *id = 1;
    return cudaSuccess;
}

cudaError_t __wrap_cudaGetDevice(int *device) {
    *device = 0;
    return cudaSuccess;
}

cudaError_t __wrap_cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
    *value = 1;
    return cudaSuccess;
}

cudaError_t __wrap_cudaFuncGetAttributes(struct cudaFuncAttributes *attributes,
                                         const void *kernel) {
    return suffers("no-code") ? cudaErrorNoKernelImageForDevice : cudaSuccess;
}

cudaError_t __wrap_cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    return suffers("runs-out") ? cudaErrorMemoryAllocation : cudaErrorUnknown;
}

cudaError_t __wrap_cudaMallocHost(void **block, size_t bytes) {
    *block = malloc(bytes);
    return cudaSuccess;
}

cudaError_t __wrap_cudaMalloc(void **block, size_t bytes) {
    static atomic_int calls;
    if (suffers("no-memory") || (calls++ > 0 && suffers("runs-out")))
        return cudaErrorMemoryAllocation;
    return __wrap_cudaMallocHost(block, 1);
}

cudaError_t __wrap_cudaFree(void *block) {
    free(block);
    return cudaSuccess;
}

cudaError_t __wrap_cudaFreeHost(void *block) {
    return __wrap_cudaFree(block);
}
#endif
