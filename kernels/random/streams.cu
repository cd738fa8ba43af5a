// Filling plain arrays. Each generator has its own kernel, and says there what a thread owns.
#include <curand_kernel.h>

#include "random/elements.cuh"
#include "random/minstd.h"
#include "random/mtgp32.h"
#include "random/xorwow.cuh"

namespace {

constexpr unsigned BLOCK = 256;

// A thread owns TILE_WORDS elements of its block's tile, in runs of 16 bytes. The array is flat and
// aligned, and starts at a Philox block. All blocks share the counter's high word, which saves each
// thread a multiplication.
constexpr unsigned TILE_WORDS = 16, TILE = BLOCK * TILE_WORDS;

template <class Make>
__global__ void __launch_bounds__(BLOCK)
    fill_philox_tiles(const __grid_constant__ ts_fill_job job) {
    constexpr unsigned RUN = sizeof(uint4) / sizeof(typename Make::Element);
    uint64_t run = uint64_t{blockIdx.x} * (TILE / RUN) + threadIdx.x;
    uint4 *to = reinterpret_cast<uint4 *>(job.data) + run;
    uint32_t low = job.offset / 4 + run * (RUN / 4), high = job.offset >> 34;
    uint4 words[TILE_WORDS / RUN][RUN / 4]; // all at once, so that they share the round keys
#pragma unroll
    for (unsigned i = 0; i < TILE_WORDS / RUN; i++)
#pragma unroll
        for (unsigned j = 0; j < RUN / 4; j++)
            words[i][j] = philox_block(job.seed, low + i * BLOCK * RUN / 4 + j, high);
#pragma unroll
    for (unsigned i = 0; i < TILE_WORDS / RUN; i++) {
        uint64_t position = 4 * (uint64_t{high} << 32 | (low + i * BLOCK * RUN / 4));
        auto first = Make::four(job, words[i][0], position);
        if constexpr (Make::NARROW) {
            uint2 second = Make::four(job, words[i][1], position + 4);
            to[i * BLOCK] = {first.x, first.y, second.x, second.y};
        } else {
            reinterpret_cast<decltype(first) *>(to)[i * BLOCK] = first;
        }
    }
}

// For any array. A thread owns every n-th run of four elements, which may span two Philox blocks.
template <class Make>
__global__ void __launch_bounds__(BLOCK) fill_philox(const __grid_constant__ ts_fill_job job) {
    using Element = typename Make::Element;
    uint64_t at = 4 * (blockIdx.x * BLOCK + threadIdx.x), stride = 4 * gridDim.x * BLOCK;
    unsigned skip = job.offset % 4;
    for (Cursor<Element> cursor(job, at, stride); at < job.count; at += stride, cursor.advance()) {
        uint4 words = philox_four(job.seed, job.offset / 4 + at / 4, skip);
        auto four = Make::four(job, words, job.offset + at);
        if (cursor.column + 4 <= job.columns && uintptr_t(cursor.address) % sizeof four == 0) {
            *reinterpret_cast<decltype(four) *>(cursor.address) = four;
            continue;
        }
        Element elements[4];
        memcpy(elements, &four, sizeof four);
        Cursor<Element> each = cursor.by_ones();
#pragma unroll
        for (unsigned i = 0; i < 4; i++)
            if (at + i < job.count)
                each.put(elements[i]);
    }
}

// A thread owns one of the subsequences for 2^run_bits steps.
template <class Make>
__global__ void __launch_bounds__(BLOCK, 4)
    fill_xorwow(const __grid_constant__ ts_fill_job job, unsigned run_bits) {
    uint64_t at =
        (uint64_t{blockIdx.y} * TS_XORWOW_LANES << run_bits) + blockIdx.x * BLOCK + threadIdx.x;
    if (at >= job.count)
        return;
    uint64_t position = job.offset + at;
    curandStateXORWOW_t state = curand_state_of(
        ts_xorwow_at(job.tables, job.seed, position % TS_XORWOW_LANES, position / TS_XORWOW_LANES));
    Cursor<typename Make::Element> cursor(job, at, TS_XORWOW_LANES);
    unsigned steps = TS_MIN(TS_CEIL_DIV(job.count - at, TS_XORWOW_LANES), 1ull << run_bits);
#pragma unroll 4 // not 5, for which nvcc 13.0 leaves out the remainder
    for (unsigned step = 0; step < steps; step++)
        cursor.put(Make::one(job, curand(&state), position + uint64_t{step} * TS_XORWOW_LANES));
}

// A thread owns every n-th element; `jump` is the factor for n steps.
template <class Make>
__global__ void __launch_bounds__(BLOCK)
    fill_minstd(const __grid_constant__ ts_fill_job job, uint32_t jump) {
    uint32_t at = blockIdx.x * BLOCK + threadIdx.x, stride = gridDim.x * BLOCK;
    uint32_t value = ts_minstd_at(job.seed, job.offset + at);
    Cursor<typename Make::Element> cursor(job, at, stride);
    for (; at < uint32_t(job.count); at += stride, value = ts_minstd_times(value, jump))
        cursor.put(Make::one(job, ts_minstd_word(value, Make::TYPE), job.offset + at));
}

// A stream's speed is the latency of one step of its recursion. So the first half of a block does
// nothing else: it fills one page of words while the second half tempers and stores from the other.
// There are too few streams to occupy a GPU, so two blocks run each, and store every other batch.
// A page starts with the end of the one before, so no index wraps.
constexpr unsigned TWINS = 2;
constexpr unsigned BATCH = TS_MTGP32_BATCH, PAGE_BATCHES = 16, PAGE = PAGE_BATCHES * BATCH;
constexpr uint64_t ROUND = BATCH * TS_MTGP32_STREAMS;

struct Mtgp32Stream {
    uint32_t pages[2][TS_MTGP32_LAG + PAGE];
    uint32_t recursion[16], tempering[16];
};

__device__ void wait_for_first_half() {
    asm volatile("bar.sync 1, %0;" ::"n"(BATCH) : "memory");
}

__device__ void extend_page(const ts_mtgp32_parameters &p, Mtgp32Stream &stream, unsigned page) {
    unsigned pick = p.pick[blockIdx.x], left = p.left_shift[blockIdx.x],
             right = p.right_shift[blockIdx.x], mask = p.mask;
    for (unsigned i = threadIdx.x; i < TS_MTGP32_LAG; i += BATCH)
        stream.pages[page][i] = stream.pages[!page][PAGE + i];
    uint32_t *words = stream.pages[page] + threadIdx.x;
#pragma unroll
    for (unsigned i = 0; i < PAGE; i += BATCH) {
        wait_for_first_half();
        uint32_t mixed =
            ts_mtgp32_mix(words[i] & mask, words[i + 1], (words + pick)[i], left, right);
        words[i + TS_MTGP32_LAG] = mixed ^ stream.recursion[mixed & 15];
    }
}

template <class Make>
__global__ void __launch_bounds__(2 * BATCH) fill_mtgp32(const __grid_constant__ ts_fill_job job) {
    __shared__ Mtgp32Stream stream;
    const ts_mtgp32_parameters &p = *reinterpret_cast<const ts_mtgp32_parameters *>(job.tables);
    unsigned set = blockIdx.x, lane = threadIdx.x % BATCH, pick = p.pick[set];
    if (threadIdx.x < 16) {
        stream.recursion[lane] = p.recursion[set][lane];
        stream.tempering[lane] = p.tempering[set][lane];
    }
    if (threadIdx.x == 0)
        ts_mtgp32_seed(p.recursion[set], job.seed, set, stream.pages[1] + PAGE);
    constexpr unsigned OWN_BATCHES = PAGE_BATCHES / TWINS;
    uint64_t at = blockIdx.y * ROUND + set * BATCH + lane;
    uint64_t pages = TS_CEIL_DIV(job.count, ROUND * PAGE_BATCHES);
    uint64_t left = at < job.count ? TS_CEIL_DIV(job.count - at, TWINS * ROUND) : 0;
    Cursor<typename Make::Element> cursor(job, at, TWINS * ROUND);
    for (uint64_t page = 0; page <= pages; page++) {
        __syncthreads();
        if (threadIdx.x < BATCH) {
            extend_page(p, stream, page % 2);
        } else if (page > 0) {
            const uint32_t *words = stream.pages[(page - 1) % 2] + blockIdx.y * BATCH + lane;
            unsigned batches = TS_MIN(left, OWN_BATCHES);
            for (unsigned i = 0; i < batches; i++, words += TWINS * BATCH, at += TWINS * ROUND) {
                uint32_t tempering = stream.tempering[ts_mtgp32_temper_index(words[pick - 1])];
                cursor.put(Make::one(job, words[TS_MTGP32_LAG] ^ tempering, job.offset + at));
            }
            left -= batches;
        }
    }
}

// Blocks for a kernel that loops: a thread for each item, until the GPU is full.
unsigned looping_grid(const trispawn_context *context, uint64_t items) {
    return TS_MIN(TS_CEIL_DIV(items, BLOCK), 32ull * context->cuda.multiprocessors);
}

// Fills as many whole tiles as the array allows, and leaves the rest in `job`.
void launch_philox_tiles(cudaStream_t stream, ts_fill_job &job) {
    constexpr uint64_t SPAN = 1ull << 34; // of one value of the counter's high word
    uint64_t tiles = TS_MIN(job.count, SPAN - job.offset % SPAN) / TILE, done = tiles * TILE;
    if (tiles == 0 || job.columns != job.count || job.offset % 4 ||
        uintptr_t(job.data) % sizeof(uint4))
        return;
    auto launch = [&](auto make) {
        fill_philox_tiles<decltype(make)><<<tiles, BLOCK, 0, stream>>>(job);
    };
    if (job.sampler.kind == TRISPAWN_DISTRIBUTION_UNIFORM)
        with_maker<TRISPAWN_DISTRIBUTION_UNIFORM>(job, launch);
    else if (job.sampler.kind == TRISPAWN_DISTRIBUTION_NORMAL)
        with_maker<TRISPAWN_DISTRIBUTION_NORMAL>(job, launch);
    else
        return;
    job.data += done * ts_element_bytes(job.element);
    job.offset += done;
    job.columns = job.count -= done;
}

// Calls launch(Maker{}), for a maker that knows the distribution if that is the usual one.
template <class Launch> void with_usual_maker(const ts_fill_job &job, Launch launch) {
    if (job.sampler.kind == TRISPAWN_DISTRIBUTION_UNIFORM)
        with_maker<TRISPAWN_DISTRIBUTION_UNIFORM>(job, launch);
    else
        with_maker<ANY_KIND>(job, launch);
}

void launch_philox(const trispawn_context *context, ts_fill_job job) {
    launch_philox_tiles(ts_stream(context), job);
    unsigned blocks = looping_grid(context, TS_CEIL_DIV(job.count, 4));
    if (blocks > 0)
        with_usual_maker(job, [&](auto make) {
            fill_philox<decltype(make)><<<blocks, BLOCK, 0, ts_stream(context)>>>(job);
        });
}

void launch_xorwow(const trispawn_context *context, ts_fill_job job) {
    // As many runs as the GPU holds at once, each long enough to repay its jumps.
    uint64_t steps = TS_CEIL_DIV(job.count, TS_XORWOW_LANES);
    uint64_t runs = TS_MAX(1024 * context->cuda.multiprocessors / TS_XORWOW_LANES, 1);
    unsigned run_bits = 6;
    while (runs << run_bits < steps)
        run_bits++;
    dim3 grid(TS_XORWOW_LANES / BLOCK, TS_CEIL_DIV(steps, 1ull << run_bits));
    with_usual_maker(job, [&](auto make) {
        fill_xorwow<decltype(make)><<<grid, BLOCK, 0, ts_stream(context)>>>(job, run_bits);
    });
}

void launch_mtgp32(const trispawn_context *context, ts_fill_job job) {
    dim3 grid(TS_MTGP32_STREAMS, TWINS);
    with_maker<ANY_KIND>(job, [&](auto make) {
        fill_mtgp32<decltype(make)><<<grid, 2 * BATCH, 0, ts_stream(context)>>>(job);
    });
}

void launch_minstd(const trispawn_context *context, ts_fill_job job) {
    unsigned blocks = looping_grid(context, job.count);
    uint32_t jump = ts_minstd_skip(1, blocks * BLOCK);
    with_usual_maker(job, [&](auto make) {
        fill_minstd<decltype(make)><<<blocks, BLOCK, 0, ts_stream(context)>>>(job, jump);
    });
}

} // namespace

trispawn_status ts_cuda_fill(trispawn_context *context, const ts_fill_job *job) {
    constexpr decltype(&launch_philox) LAUNCH[] = {TS_GENERATORS(TS_NAMED, launch_)};
    LAUNCH[job->generator](context, *job);
    return ts_check_launch(context, "filling an array");
}
