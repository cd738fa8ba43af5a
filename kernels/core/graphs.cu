// Counts who holds each block of a graph. A graph's hold is a CUDA user object, which follows it
// into its clones and instances. That object's destructor may not call CUDA, so it only counts
// down, and a later call frees the block.
#include "core/graphs.h"

#include <cstdlib>
#include <pthread.h>

#include "core/runtime.cuh"

struct ts_shared {
    ts_shared *next;
    unsigned long long owner; // as a context's
    ts_space space;
    void *data;
    size_t spare_bytes; // or 0 for a context's block, which queued work may read after every graph
    uint64_t capture;   // the latest that took hold of it
    unsigned holders;   // atomic
};

namespace {

// The process has one list, because a graph may outlive the context that it was captured on.
ts_shared *blocks;
pthread_mutex_t blocks_lock = PTHREAD_MUTEX_INITIALIZER;

struct Capture {
    uint64_t id;
    cudaGraph_t graph;
};

Capture capture_of(const trispawn_context *context) {
    cudaStream_t stream = ts_stream(context);
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    unsigned long long id = 0;
    cudaGraph_t graph = nullptr;
    if (stream && stream != cudaStreamLegacy &&
        cudaStreamGetCaptureInfo(stream, &status, &id, &graph) != cudaSuccess)
        (void)cudaGetLastError(); // the call that needs the stream will report it
    return {status == cudaStreamCaptureStatusActive ? id + 1 : 0, graph};
}

// Takes one that nobody holds off the list, and gives null if there is none that `suits`.
template <class Suits> ts_shared *take_unheld(const trispawn_context *context, Suits suits) {
    pthread_mutex_lock(&blocks_lock);
    ts_shared **link = &blocks;
    while (*link && ((*link)->owner != context->cuda.owner || !suits(**link) ||
                     __atomic_load_n(&(*link)->holders, __ATOMIC_ACQUIRE) > 0))
        link = &(*link)->next;
    ts_shared *taken = *link;
    if (taken)
        *link = taken->next;
    pthread_mutex_unlock(&blocks_lock);
    return taken;
}

// The caller is its one holder.
void enlist(ts_shared *shared) {
    shared->holders = 1;
    pthread_mutex_lock(&blocks_lock);
    shared->next = blocks;
    blocks = shared;
    pthread_mutex_unlock(&blocks_lock);
}

trispawn_status describe(trispawn_context *context, ts_space space, void *data, size_t spare_bytes,
                         ts_shared *&shared) {
    shared = static_cast<ts_shared *>(malloc(sizeof *shared));
    if (!shared)
        return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory");
    *shared = {nullptr, context->cuda.owner, space, data, spare_bytes, 0, 0};
    return TRISPAWN_OK;
}

void CUDART_CB end_hold(void *shared) {
    ts_let_go(static_cast<ts_shared *>(shared));
}

// Makes the graph that is being captured a holder, once.
trispawn_status add_hold(trispawn_context *context, ts_shared *shared) {
    const char *doing = "giving memory to a graph";
    Capture capture = capture_of(context);
    if (shared->capture == capture.id)
        return TRISPAWN_OK;
    cudaUserObject_t hold;
    TS_TRY(ts_cuda_check(
        context, cudaUserObjectCreate(&hold, shared, end_hold, 1, cudaUserObjectNoDestructorSync),
        doing));
    __atomic_add_fetch(&shared->holders, 1, __ATOMIC_RELAXED);
    cudaError_t result = cudaGraphRetainUserObject(capture.graph, hold, 1, cudaGraphUserObjectMove);
    if (result == cudaSuccess)
        shared->capture = capture.id;
    else
        (void)cudaUserObjectRelease(hold, 1);
    return ts_cuda_check(context, result, doing);
}

// `shared` is null while the context alone holds `data`.
trispawn_status share(trispawn_context *context, ts_space space, void *data, ts_shared *&shared) {
    if (!shared) {
        TS_TRY(describe(context, space, data, 0, shared));
        enlist(shared);
    }
    return add_hold(context, shared);
}

// CUDA forbids allocating during a capture, lest a caller expect the graph to repeat it. The
// relaxed mode is for those who do not.
cudaError_t allocate_during_capture(void **data, size_t bytes) {
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaError_t result = cudaThreadExchangeStreamCaptureMode(&mode);
    if (result != cudaSuccess)
        return result;
    result = cudaMalloc(data, bytes);
    (void)cudaThreadExchangeStreamCaptureMode(&mode); // it fails only on a mode that is none
    return result;
}

// Rounds up by at most a quarter, so that graphs of about one size can take each other's blocks.
size_t size_class(size_t bytes) {
    size_t step = TS_CACHE_LINE;
    while (step * 8 < bytes)
        step *= 2;
    return TS_ROUND_UP(TS_MAX(bytes, 1), step);
}

// Freeing waits for the GPU, so a capture does not. A program that captures again and again takes
// over the blocks of the graphs that it has destroyed.
trispawn_status find_spare(trispawn_context *context, size_t bytes, ts_shared *&shared) {
    shared = take_unheld(context, [&](const ts_shared &one) { return one.spare_bytes == bytes; });
    if (shared)
        return TRISPAWN_OK;
    TS_TRY(describe(context, TS_SPACE_DEVICE, nullptr, bytes, shared));
    cudaError_t result = allocate_during_capture(&shared->data, bytes);
    if (result != cudaSuccess)
        free(shared);
    return ts_cuda_check(context, result, "allocating a graph's scratch memory");
}

} // namespace

uint64_t ts_current_capture(const trispawn_context *context) {
    return capture_of(context).id;
}

trispawn_status ts_graph_allocate(trispawn_context *context, size_t bytes, void **data) {
    // A kernel that reports faults is one that works in scratch memory.
    TS_TRY(share(context, TS_SPACE_PINNED, context->cuda.fault, context->cuda.shared_fault));
    ts_shared *shared;
    TS_TRY(find_spare(context, size_class(bytes), shared));
    enlist(shared);
    *data = shared->data;
    trispawn_status status = add_hold(context, shared);
    ts_let_go(shared);
    return status;
}

trispawn_status ts_graph_share(trispawn_context *context, ts_block *block) {
    return share(context, TS_SPACE_DEVICE, block->data, block->shared);
}

void ts_let_go(ts_shared *shared) {
    __atomic_sub_fetch(&shared->holders, 1, __ATOMIC_RELEASE);
}

void ts_graphs_collect(const trispawn_context *context) {
    while (ts_shared *shared = take_unheld(context, [](const ts_shared &) { return true; })) {
        ts_gpu_release(shared->space, shared->data);
        free(shared);
    }
}

void ts_graphs_stop(trispawn_context *context) {
    auto &cuda = context->cuda;
    if (cuda.shared_fault) {
        // Freeing that word is what otherwise waits for the context's queued work.
        if (cudaDeviceSynchronize() != cudaSuccess)
            (void)cudaGetLastError();
        ts_let_go(cuda.shared_fault);
        cuda.fault = nullptr;
    }
    if (cuda.started)
        ts_graphs_collect(context);
}
