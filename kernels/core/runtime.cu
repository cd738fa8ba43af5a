// The CUDA runtime behind core/gpu.h: devices, memory, copies and streams.
#include "core/runtime.cuh"

#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <link.h>

trispawn_status ts_cuda_check(trispawn_context *context, cudaError_t result, const char *doing) {
    if (result == cudaSuccess)
        return TRISPAWN_OK;
    (void)cudaGetLastError(); // or the next launch would be blamed for it
    trispawn_status status =
        result == cudaErrorMemoryAllocation ? TRISPAWN_ERROR_MEMORY : TRISPAWN_ERROR_CUDA;
    return ts_fail(context, status, "CUDA failed while %s: %s", doing, cudaGetErrorString(result));
}

trispawn_status ts_gpu_count(trispawn_context *context, int32_t *count) {
    *count = 0;
    cudaError_t result = cudaGetDeviceCount(count);
    if (result == cudaSuccess && *count > 0)
        return TRISPAWN_OK;
    (void)cudaGetLastError();
    *count = 0;
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return ts_fail(context, TRISPAWN_ERROR_UNAVAILABLE,
                       "no GPU can be used: no NVIDIA driver is installed");
    if (result == cudaErrorInsufficientDriver)
        return ts_fail(context, TRISPAWN_ERROR_UNAVAILABLE,
                       "no GPU can be used: the driver is for CUDA %d, and this build needs %d",
                       driver / 1000, CUDART_VERSION / 1000);
    return ts_fail(context, TRISPAWN_ERROR_UNAVAILABLE, "no GPU can be used: %s",
                   cudaGetErrorString(result == cudaSuccess ? cudaErrorNoDevice : result));
}

static trispawn_status check_index(trispawn_context *context, int32_t index) {
    int32_t count;
    TS_TRY(ts_gpu_count(context, &count));
    if (index < 0 || index >= count)
        return ts_fail(context, TRISPAWN_ERROR_UNAVAILABLE,
                       "there is no GPU cuda:%d: the last is cuda:%d", index, count - 1);
    return TRISPAWN_OK;
}

trispawn_status ts_gpu_describe(trispawn_context *context, int32_t index, trispawn_gpu_info *info) {
    TS_TRY(check_index(context, index));
    cudaDeviceProp properties;
    TS_TRY(ts_cuda_check(context, cudaGetDeviceProperties(&properties, index), "describing a GPU"));
    (void)snprintf(info->name, sizeof info->name, "%s", properties.name);
    info->memory_bytes = properties.totalGlobalMem;
    info->major = properties.major;
    info->minor = properties.minor;
    return TRISPAWN_OK;
}

static __global__ void do_nothing() {}

// Every kernel is built for the same architectures, so one tells for all.
static trispawn_status check_code(trispawn_context *context) {
    cudaFuncAttributes attributes;
    cudaError_t result = cudaFuncGetAttributes(&attributes, do_nothing);
    if (result == cudaSuccess || result == cudaErrorMemoryAllocation)
        return ts_cuda_check(context, result, "starting");
    (void)cudaGetLastError();
    return ts_fail(context, TRISPAWN_ERROR_UNAVAILABLE,
                   "no GPU can be used: this build has no code that this GPU and driver can run "
                   "(%s); build it here, or with ARCH=all",
                   cudaGetErrorString(result));
}

static bool is_captured(cudaStream_t stream) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    if (stream && stream != cudaStreamLegacy &&
        cudaStreamIsCapturing(stream, &status) != cudaSuccess)
        (void)cudaGetLastError(); // the call that needs the stream will report it
    return status != cudaStreamCaptureStatusNone;
}

trispawn_status ts_gpu_outside_capture(trispawn_context *context, const char *does) {
    if (!is_captured(ts_stream(context)))
        return TRISPAWN_OK;
    return ts_invalid(context,
                      "this call %s, which a CUDA graph cannot capture: capture only calls on "
                      "device memory that do not wait, and make each once beforehand",
                      does);
}

trispawn_status ts_gpu_enter(trispawn_context *context) {
    auto &cuda = context->cuda;
    if (!cuda.started)
        TS_TRY(check_index(context, TS_MAX(cuda.requested, 0)));
    if (cuda.requested >= 0)
        TS_TRY(ts_cuda_check(context, cudaSetDevice(cuda.requested), "choosing the GPU"));
    // Each CUDA context has its own legacy stream, whose id is never reused.
    unsigned long long owner;
    TS_TRY(ts_cuda_check(context, cudaStreamGetId(cudaStreamLegacy, &owner), "starting"));
    if (cuda.started)
        return owner == cuda.owner
                   ? TRISPAWN_OK
                   : ts_invalid(context, "the current CUDA context is not the one that this "
                                         "trispawn context first worked in");
    TS_TRY(ts_cuda_check(context, cudaGetDevice(&cuda.device), "starting"));
    TS_TRY(ts_cuda_check(
        context,
        cudaDeviceGetAttribute(&cuda.multiprocessors, cudaDevAttrMultiProcessorCount, cuda.device),
        "starting"));
    TS_TRY(check_code(context));
    void *fault;
    TS_TRY(ts_gpu_allocate(context, TS_SPACE_PINNED, sizeof *cuda.fault, &fault));
    cuda.fault = static_cast<uint64_t *>(fault);
    *cuda.fault = 0;
    cuda.owner = owner;
    cuda.started = true;
    return TRISPAWN_OK;
}

void ts_gpu_stop(trispawn_context *context) {
    if (context->cuda.fault)
        ts_gpu_release(TS_SPACE_PINNED, context->cuda.fault);
}

trispawn_status ts_gpu_allocate(trispawn_context *context, ts_space space, size_t bytes,
                                void **data) {
    TS_TRY(ts_gpu_outside_capture(context, "allocates"));
    bool device = space == TS_SPACE_DEVICE;
    cudaError_t result = device ? cudaMalloc(data, bytes) : cudaMallocHost(data, bytes);
    if (result == cudaSuccess)
        return TRISPAWN_OK;
    *data = nullptr;
    char doing[80];
    (void)snprintf(doing, sizeof doing, "allocating %zu bytes of %s memory", bytes,
                   device ? "GPU" : "pinned");
    return ts_cuda_check(context, result, doing);
}

// Both frees wait for queued work. One can fail only if the CUDA context is already gone, and its
// memory with it.
void ts_gpu_release(ts_space space, void *data) {
    if ((space == TS_SPACE_DEVICE ? cudaFree(data) : cudaFreeHost(data)) != cudaSuccess)
        (void)cudaGetLastError();
}

static int is_driver(dl_phdr_info *library, size_t, void *) {
    return strstr(library->dlpi_name, "/libcuda.so") != nullptr;
}

// Asks the driver directly, and only if the process has loaded it: the runtime would start CUDA.
static bool is_device_only(const void *pointer) {
    // Where there is no such library, dlopen would search the disk for it at every call.
    if (!dl_iterate_phdr(is_driver, nullptr))
        return false;
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!driver)
        return false;
    constexpr int MEMORY_TYPE = 2, IS_MANAGED = 8, TYPE_DEVICE = 2;
    auto look_up = reinterpret_cast<int (*)(unsigned, const int *, void **, const void *)>(
        dlsym(driver, "cuPointerGetAttributes"));
    const int asked[] = {MEMORY_TYPE, IS_MANAGED};
    unsigned type = 0, managed = 0;
    void *answers[] = {&type, &managed};
    bool device =
        look_up && look_up(2, asked, answers, pointer) == 0 && type == TYPE_DEVICE && !managed;
    dlclose(driver);
    return device;
}

// Asking takes locks that every thread of the process shares, and callers reuse their arrays.
static trispawn_status check_host_pointer(trispawn_context *context, const void *pointer,
                                          const char *name) {
    auto &known = context->cuda.on_host;
    for (const void *one : known)
        if (one == pointer)
            return TRISPAWN_OK;
    if (is_device_only(pointer))
        return ts_invalid(context, "%s is a device pointer, but is given as host memory", name);
    known[context->cuda.looked_up++ % TS_COUNT_OF(known)] = pointer;
    return TRISPAWN_OK;
}

trispawn_status ts_gpu_check_pointer(trispawn_context *context, const void *pointer,
                                     trispawn_memory memory, const char *name) {
    if (memory == TRISPAWN_MEMORY_HOST)
        return check_host_pointer(context, pointer, name);
    cudaPointerAttributes attributes;
    TS_TRY(ts_cuda_check(context, cudaPointerGetAttributes(&attributes, pointer),
                         "looking up a pointer"));
    if (attributes.type != cudaMemoryTypeDevice && attributes.type != cudaMemoryTypeManaged)
        return ts_invalid(context, "%s is a host pointer, but is given as device memory", name);
    if (attributes.type == cudaMemoryTypeDevice && attributes.device != context->cuda.device)
        return ts_invalid(context, "%s is on cuda:%d, but the context works on cuda:%d", name,
                          attributes.device, context->cuda.device);
    return TRISPAWN_OK;
}

trispawn_status ts_gpu_clear(trispawn_context *context, void *data, size_t bytes) {
    return ts_cuda_check(context, cudaMemsetAsync(data, 0, bytes, ts_stream(context)), "clearing");
}

static bool is_on_gpu(const void *pointer) {
    cudaPointerAttributes attributes = {};
    if (cudaPointerGetAttributes(&attributes, pointer) != cudaSuccess)
        (void)cudaGetLastError();
    return attributes.type == cudaMemoryTypeDevice || attributes.type == cudaMemoryTypeManaged;
}

trispawn_status ts_gpu_copy(trispawn_context *context, void *to, size_t to_pitch, const void *from,
                            size_t from_pitch, size_t row_bytes, size_t rows) {
    bool flat = rows == 1 || (to_pitch == row_bytes && from_pitch == row_bytes);
    cudaStream_t stream = ts_stream(context);
    // A graph would go back to the host's memory at each launch, long after it has changed.
    if (is_captured(stream) && !(is_on_gpu(to) && is_on_gpu(from)))
        return ts_gpu_outside_capture(context, "copies to or from the host");
    return ts_cuda_check(
        context,
        flat ? cudaMemcpyAsync(to, from, row_bytes * rows, cudaMemcpyDefault, stream)
             : cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, row_bytes, rows, cudaMemcpyDefault,
                                 stream),
        "copying");
}

trispawn_status ts_gpu_chain(trispawn_context *context, void *stream) {
    // A graph cannot wait for work from outside its capture.
    if (is_captured(static_cast<cudaStream_t>(stream)) && !is_captured(ts_stream(context)))
        return TRISPAWN_OK;
    const char *doing = "changing the stream";
    cudaEvent_t event;
    TS_TRY(ts_cuda_check(context, cudaEventCreateWithFlags(&event, cudaEventDisableTiming), doing));
    cudaError_t result = cudaEventRecord(event, ts_stream(context));
    if (result == cudaSuccess)
        result = cudaStreamWaitEvent(static_cast<cudaStream_t>(stream), event);
    cudaError_t destroyed = cudaEventDestroy(event);
    return ts_cuda_check(context, result == cudaSuccess ? destroyed : result, doing);
}

trispawn_status ts_gpu_wait(trispawn_context *context) {
    TS_TRY(ts_gpu_outside_capture(context, "waits for the GPU"));
    TS_TRY(
        ts_cuda_check(context, cudaStreamSynchronize(ts_stream(context)), "running queued work"));
    uint64_t fault = *context->cuda.fault;
    *context->cuda.fault = 0;
    return ts_report_fault(context, fault);
}
