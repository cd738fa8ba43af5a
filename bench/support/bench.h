/* What the benchmarks share: clocks, the standard scenes and the table of results. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <trispawn.h>
#include <vector>

struct Scene {
    const char *name;
    uint64_t count;
    uint32_t width, height;
    float radius[2], opacity[2];
    float spread = 0; /* above 0, the deviation of centres that crowd round the middle */

    trispawn_spawn_desc desc() const {
        trispawn_spawn_desc made = TRISPAWN_SPAWN_DESC_INIT;
        made.count = count;
        made.width = width;
        made.height = height;
        made.radius = trispawn_uniform(radius[0], radius[1]);
        made.opacity = trispawn_uniform(opacity[0], opacity[1]);
        if (spread > 0) {
            made.x = {TRISPAWN_DISTRIBUTION_NORMAL, {(float)width / 2, spread}};
            made.y = {TRISPAWN_DISTRIBUTION_NORMAL, {(float)height / 2, spread}};
        }
        return made;
    }
};

constexpr Scene CLASSIC{"classic", 100, 640, 480, {10, 60}, {0.3f, 1.8f}};
constexpr Scene HD{"hd", 10000, 1920, 1080, {10, 60}, {0.3f, 1}};
constexpr Scene DENSE{"dense", 1000000, 3840, 2160, {10, 60}, {0.3f, 1}};
constexpr Scene DUST{"dust", 1000000, 3840, 2160, {1, 4}, {0.3f, 1}};
constexpr Scene HAZE{"haze", 100000, 3840, 2160, {10, 60}, {0.02f, 0.1f}};
constexpr Scene CLUMP{"clump", 1000000, 1920, 1080, {1, 4}, {0.004f, 0.02f}, 40};

/* A wrong result is never timed: it ends the program. */
inline void require(bool holds, const char *what) {
    if (holds)
        return;
    std::fprintf(stderr, "benchmark failed: %s\n", what);
    std::exit(1);
}

inline void check(trispawn_context *context, trispawn_status status) {
    require(status == TRISPAWN_OK, trispawn_last_error(context));
}

/* Returns nullptr, and says that the benchmark is skipped, where there is no such device. */
inline trispawn_context *open_context(trispawn_device device, uint32_t threads = 0) {
    trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
    desc.device = device;
    desc.threads = threads;
    trispawn_context *context;
    trispawn_status status = trispawn_context_create(&desc, &context);
    if (status == TRISPAWN_ERROR_UNAVAILABLE) {
        std::printf("skipped: %s\n", trispawn_last_error(context));
        trispawn_context_destroy(context);
        return nullptr;
    }
    check(context, status);
    return context;
}

inline double median(std::vector<double> times) {
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

/* The median wall time of `work`, in ms, over up to `runs` runs or about half a second. */
template <class Work> double host_ms(Work work, size_t runs = 15) {
    std::vector<double> times;
    for (double total = 0; times.size() < runs && total < 500; total += times.back()) {
        auto start = std::chrono::steady_clock::now();
        work();
        std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
        times.push_back(took.count());
    }
    return median(times);
}

/* One row: our time beside the peer's, and the ratio beside its target (0 for none). */
inline void report(const char *work, double ours_ms, const char *peer, double peer_ms,
                   double target = 0) {
    double ratio = peer_ms / ours_ms;
    std::printf("%-36s %10.4f ms | %-22s %10.4f ms | %8.2fx", work, ours_ms, peer, peer_ms, ratio);
    if (target > 0)
        std::printf("  target %gx: %s", target, ratio >= target ? "met" : "MISSED");
    std::printf("\n");
    std::fflush(stdout);
}

#ifdef __CUDACC__
inline void check(cudaError_t result) {
    require(result == cudaSuccess, cudaGetErrorString(result));
}

/* The median time of `work` on the legacy stream, in ms by CUDA events, after one warm run. */
template <class Work> double gpu_ms(Work work, int runs = 15) {
    cudaEvent_t start, stop;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
    work();
    std::vector<double> times;
    for (int run = 0; run < runs; run++) {
        check(cudaEventRecord(start));
        work();
        check(cudaEventRecord(stop));
        check(cudaEventSynchronize(stop));
        float ms;
        check(cudaEventElapsedTime(&ms, start, stop));
        times.push_back(ms);
    }
    check(cudaGetLastError());
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(stop));
    return median(times);
}
#endif

#endif
