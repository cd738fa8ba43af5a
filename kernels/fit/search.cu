// Rounds on the GPU. A block makes one visit. Each warp draws a band of eight rows of the window,
// four samples to a thread and all in registers; then one warp searches, two lanes to a candidate.
#include "core/warp.cuh"
#include "fit/candidates.h"
#include "fit/samples.h"

namespace {

constexpr unsigned BAND = 8, SAMPLES = BAND * TS_FIT_COLUMNS / WARP;
constexpr unsigned MOST_WARPS = TS_FIT_MOST_ROWS / BAND, COVERS = 64, COMMIT_THREADS = 64;
static_assert(2 * TS_FIT_COLUMNS == WARP && 2 * TS_FIT_CANDIDATES == WARP);

struct __align__(16) Cover {
    float numbers[TS_COVER_NUMBERS]; // the kind is negative for a shape above the visited one
};

struct Neighbours {
    Cover covers[COVERS];
    uint32_t slots[TS_FIT_NEIGHBOURS];
};

// Entry i has the terms of the samples before i.
struct TableRow {
    int4 first[TS_FIT_COLUMNS + 1];
    int32_t last[TS_FIT_COLUMNS + 1];
    float shift;
};

struct Shared {
    ts_fit_visit visit;
    Cover own;
    uint32_t counts[MOST_WARPS];
    int32_t totals[TS_SUMS];
    bool goes_on;
};

struct Samples {
    float x[SAMPLES], y[SAMPLES];
};

__device__ unsigned row_of(unsigned sample) {
    return threadIdx.x / WARP * BAND + 2 * sample + threadIdx.x / TS_FIT_COLUMNS % 2;
}

// Returns their number, which is past the limit if the list is not whole.
__device__ uint32_t find_neighbours(const ts_fit_plan &plan, const ts_fit_round &round,
                                    const ts_fit_picture &picture, Shared &shared,
                                    uint32_t *slots) {
    const uint32_t *sets[4], words = TS_CEIL_DIV(round.placed, 32), own = shared.visit.slot;
    uint32_t count = 0;
    ts_fit_sets_near(&plan, &picture, shared.visit.window.box, sets);
    for (uint32_t first = 0; first < words && count <= TS_FIT_NEIGHBOURS; first += blockDim.x) {
        const uint32_t word = first + threadIdx.x;
        uint32_t bits =
            word < words ? sets[0][word] & sets[1][word] & sets[2][word] & sets[3][word] : 0;
        bits &= word == own / 32 ? ~(1u << own % 32) : ~0u;
        uint32_t place = warp_running_sum(__popc(bits));
        if (threadIdx.x % WARP == WARP - 1)
            shared.counts[threadIdx.x / WARP] = place;
        __syncthreads();
        place += count - __popc(bits);
        for (unsigned warp = 0; warp < blockDim.x / WARP; warp++) {
            place += warp < threadIdx.x / WARP ? shared.counts[warp] : 0;
            count += shared.counts[warp];
        }
        for (; bits && count <= TS_FIT_NEIGHBOURS; bits &= bits - 1)
            slots[place++] = 32 * word + __ffs(bits) - 1;
        __syncthreads();
    }
    return count;
}

template <uint32_t KIND>
__device__ __forceinline__ void paint_kind(const Cover &cover, const Samples &at,
                                           float layer[SAMPLES][4]) {
    const float *numbers = cover.numbers;
#pragma unroll
    for (unsigned s = 0; s < SAMPLES; s++) {
        const bool touches = at.y[s] > numbers[TS_COVER_TOP] && at.y[s] < numbers[TS_COVER_BOTTOM];
        const float coverage = ts_coverage_at(KIND, numbers, at.x[s], at.y[s]);
        if (touches)
            ts_fit_paint(layer[s], numbers + TS_COVER_COLOR, numbers[TS_COVER_OPACITY] * coverage);
    }
}

__device__ __forceinline__ void paint(const Cover *covers, uint32_t which, const Samples &at,
                                      float layer[SAMPLES][4]) {
    for (; which; which &= which - 1) {
        const Cover cover = covers[__ffs(which) - 1];
        const float kind = fabsf(cover.numbers[TS_COVER_KIND]);
        if (kind == TRISPAWN_FIT_TRIANGLE)
            paint_kind<TRISPAWN_FIT_TRIANGLE>(cover, at, layer);
        else if (kind == TRISPAWN_FIT_DISC)
            paint_kind<TRISPAWN_FIT_DISC>(cover, at, layer);
        else
            paint_kind<TRISPAWN_FIT_BOX>(cover, at, layer);
    }
}

__device__ __forceinline__ void paint_neighbours(const ts_fit_plan &plan,
                                                 const ts_fit_picture &picture,
                                                 const ts_fit_visit &visit, Neighbours &neighbours,
                                                 uint32_t count, const Samples &at,
                                                 float below[SAMPLES][4], float above[SAMPLES][4]) {
    const unsigned first_row = threadIdx.x / WARP * BAND;
    const float band = (float)first_row;
    for (uint32_t first = 0; first < count; first += COVERS) {
        const uint32_t some = min(count - first, COVERS);
        if (threadIdx.x < some) {
            const uint32_t slot = neighbours.slots[first + threadIdx.x];
            const ts_fit_shape shape = picture.shapes[slot];
            Cover cover;
            ts_make_cover(&visit.window, plan.shapes, shape.p, shape.look, shape.opacity,
                          cover.numbers);
            cover.numbers[TS_COVER_KIND] *= slot > visit.slot ? -1 : 1;
            neighbours.covers[threadIdx.x] = cover;
        }
        __syncthreads();
        for (uint32_t start = 0; start < some; start += WARP) {
            const uint32_t i = start + threadIdx.x % WARP;
            const float *numbers = neighbours.covers[min(i, some - 1)].numbers;
            const bool shows = i < some && fmaxf(numbers[TS_COVER_TOP], band) <
                                               fminf(numbers[TS_COVER_BOTTOM], band + BAND);
            const bool is_above = numbers[TS_COVER_KIND] < 0;
            paint(neighbours.covers + start, __ballot_sync(WHOLE_WARP, shows && !is_above), at,
                  below);
            paint(neighbours.covers + start, __ballot_sync(WHOLE_WARP, shows && is_above), at,
                  above);
        }
        __syncthreads();
    }
}

__device__ __forceinline__ void tabulate(const float sums[TS_SUMS], float opacity, unsigned row,
                                         TableRow *table) {
    const unsigned column = threadIdx.x % TS_FIT_COLUMNS;
    int32_t terms[TS_TERMS];
    ts_fit_sample_terms(sums, opacity, terms);
#pragma unroll
    for (unsigned step = 1; step < TS_FIT_COLUMNS; step *= 2)
#pragma unroll
        for (int32_t &term : terms) {
            const int32_t before = __shfl_up_sync(WHOLE_WARP, term, step, TS_FIT_COLUMNS);
            term += column >= step ? before : 0;
        }
    table[row].first[column + 1] = {terms[0], terms[1], terms[2], terms[3]};
    table[row].last[column + 1] = terms[4];
    if (column == 0) {
        table[row].first[0] = {0, 0, 0, 0};
        table[row].last[0] = 0;
        table[row].shift = 0.5f - ts_fit_dither(row);
    }
}

// Each half of the warp takes every other row.
template <uint32_t KIND>
__device__ __forceinline__ void sum_spans(const TableRow *table, uint32_t rows,
                                          const ts_fit_outline &outline, int32_t terms[TS_TERMS]) {
    const unsigned half = threadIdx.x / TS_FIT_CANDIDATES % 2;
    float y = (float)half + 0.5f;
    for (const TableRow *band = table + half; band < table + rows; band += BAND) {
#pragma unroll
        for (unsigned s = 0; s < SAMPLES; s++, y += 2) {
            const TableRow &row = band[2 * s];
            int32_t from, to;
            ts_fit_span(&outline, KIND, y, row.shift, &from, &to);
            const int4 before = row.first[from], after = row.first[to];
            terms[0] += after.x - before.x;
            terms[1] += after.y - before.y;
            terms[2] += after.z - before.z;
            terms[3] += after.w - before.w;
            terms[4] += row.last[to] - row.last[from];
        }
    }
#pragma unroll
    for (int k = 0; k < TS_TERMS; k++)
        terms[k] += __shfl_xor_sync(WHOLE_WARP, terms[k], TS_FIT_CANDIDATES);
}

// One warp moves the visit's shape. Returns false if it found none that is allowed.
template <uint32_t KIND>
__device__ __forceinline__ bool climb(const ts_fit_plan &plan, const TableRow *table,
                                      Shared &shared) {
    const ts_fit_visit &visit = shared.visit;
    const unsigned candidate = threadIdx.x % TS_FIT_CANDIDATES;
    ts_fit_shape shape = visit.shape;
    float color[3], score = TS_FIT_REFUSED;
    ts_fit_color_of(shape.look, color);
    for (uint32_t step = 0; step < visit.steps; step++) {
        if (step > 0 && step == visit.starts && score == TS_FIT_REFUSED)
            return false;
        const uint32_t run = ts_fit_run(&visit, step) + candidate;
        const auto &moves =
            (step < visit.starts ? plan.moves->starts
                                 : plan.moves->nudges)[KIND != TRISPAWN_FIT_TRIANGLE];
        const float noise = __ldg(plan.moves->noise + run);
        float move[6], p[6];
#pragma unroll
        for (int k = 0; k < 6; k++)
            move[k] = step + candidate + visit.starts == 0 ? 0 : __ldg(moves[k] + run);
        if (step < visit.starts)
            ts_fit_start(&visit.window, KIND, move, p);
        else
            ts_fit_nudge(shape.p, KIND, visit.reach, move, p);
        ts_fit_outline outline;
        int32_t terms[TS_TERMS] = {};
        const float slack = ts_fit_outline_of(&plan, &visit.window, KIND, p, &outline);
        sum_spans<KIND>(table, visit.window.rows, outline, terms);
        const float own = slack < 0 ? TS_FIT_REFUSED : ts_fit_score(terms, color, shape.opacity);
        const float key = own + visit.temperature * noise;
        float least = key;
#pragma unroll
        for (unsigned other = 1; other < TS_FIT_CANDIDATES; other *= 2)
            least = fminf(least, __shfl_xor_sync(WHOLE_WARP, least, other));
        if (least < score) {
            const int best = __ffs(__ballot_sync(WHOLE_WARP, key == least)) - 1;
            score = __shfl_sync(WHOLE_WARP, own, best);
#pragma unroll
            for (int k = 0; k < 6; k++)
                shape.p[k] = __shfl_sync(WHOLE_WARP, p[k], best);
        }
    }
    __syncwarp();
    if (threadIdx.x % WARP == 0) {
        Cover cover;
        ts_fit_settle(&plan, &visit, KIND, shape.p);
        ts_make_cover(&visit.window, KIND, shape.p, shape.look, 1, cover.numbers);
        shared.own = cover;
        shared.visit.shape = shape;
    }
    return score != TS_FIT_REFUSED;
}

__device__ __forceinline__ void sum_covered(const float sums[SAMPLES][TS_SUMS], const Samples &at,
                                            Shared &shared) {
    const Cover own = shared.own;
    const uint32_t kind = ts_fit_kind(&shared.visit.shape);
    int32_t totals[TS_SUMS] = {};
#pragma unroll
    for (unsigned s = 0; s < SAMPLES; s++)
        ts_fit_add_covered(sums[s],
                           ts_coverage_at(kind, own.numbers, at.x[s], at.y[s]) *
                               own.numbers[TS_COVER_OPACITY],
                           totals);
#pragma unroll
    for (int k = 0; k < TS_SUMS; k++) {
        const int32_t total = (int32_t)warp_sum((uint32_t)totals[k]);
        if (threadIdx.x % WARP == 0)
            atomicAdd(&shared.totals[k], total);
    }
}

__global__ void __launch_bounds__(MOST_WARPS *WARP, 3)
    make_visits(const __grid_constant__ ts_fit_plan plan,
                const __grid_constant__ ts_fit_round round) {
    extern __shared__ int4 room[]; // the neighbours, and then the table
    __shared__ Shared shared;
    const ts_fit_picture picture = ts_fit_picture_at(&plan, blockIdx.y);
    const ts_fit_visit &visit = shared.visit;
    ts_fit_result *result = picture.results + blockIdx.x;
    if (threadIdx.x == 0) {
        ts_fit_visit begun;
        shared.goes_on = ts_fit_begin_visit(&plan, &round, &picture, blockIdx.x, &begun);
        shared.visit = begun;
        result->slot = begun.slot;
        result->gain = -1;
    }
    if (threadIdx.x < TS_SUMS)
        shared.totals[threadIdx.x] = 0;
    __syncthreads();
    if (!shared.goes_on)
        return;
    Neighbours &neighbours = *reinterpret_cast<Neighbours *>(room);
    const uint32_t count = find_neighbours(plan, round, picture, shared, neighbours.slots);
    if (count > TS_FIT_NEIGHBOURS)
        return;

    Samples at;
    float ground[4], color[3], below[SAMPLES][4], above[SAMPLES][4], sums[SAMPLES][TS_SUMS];
    ts_fit_ground_pixel(*picture.ground, ground);
#pragma unroll
    for (unsigned s = 0; s < SAMPLES; s++) {
        at.x[s] = (float)(threadIdx.x % TS_FIT_COLUMNS) + ts_fit_dither(row_of(s));
        at.y[s] = (float)row_of(s) + 0.5f;
#pragma unroll
        for (int c = 0; c < 4; c++)
            below[s][c] = ground[c], above[s][c] = c == 3;
    }
    paint_neighbours(plan, picture, visit, neighbours, count, at, below, above);

    TableRow *table = reinterpret_cast<TableRow *>(room);
    const bool has_band = row_of(0) < visit.window.rows;
    ts_fit_color_of(visit.shape.look, color);
    if (has_band) {
#pragma unroll
        for (unsigned s = 0; s < SAMPLES; s++) {
            float wanted[4];
            const ts_fit_taps taps = ts_fit_taps_at(&plan, &visit, at.x[s], at.y[s]);
            const uint32_t *top = picture.texels + visit.level.first + taps.place,
                           *bottom = top + visit.level.width;
            const uint32_t texels[] = {__ldg(top), __ldg(top + 1), __ldg(bottom),
                                       __ldg(bottom + 1)};
            const float weight = ts_fit_weight(&picture, &visit, &taps);
            ts_fit_wanted(&taps, texels, ground, wanted);
            ts_fit_sample_sums(wanted, weight, below[s], above[s], color, sums[s]);
        }
#pragma unroll
        for (unsigned s = 0; s < SAMPLES; s++)
            tabulate(sums[s], visit.shape.opacity, row_of(s), table);
    }
    __syncthreads();

    // Any warp, so that the multiprocessor's schedulers share the searches.
    if (own_warp() == trispawn_one_of(blockDim.x / WARP, visit.runs)) {
        const uint32_t kind = ts_fit_kind(&visit.shape);
        const bool found =
            kind == TRISPAWN_FIT_TRIANGLE ? climb<TRISPAWN_FIT_TRIANGLE>(plan, table, shared)
            : kind == TRISPAWN_FIT_DISC   ? climb<TRISPAWN_FIT_DISC>(plan, table, shared)
                                          : climb<TRISPAWN_FIT_BOX>(plan, table, shared);
        if (threadIdx.x % WARP == 0)
            shared.goes_on = found;
    }
    __syncthreads();
    if (!shared.goes_on)
        return;
    if (has_band)
        sum_covered(sums, at, shared);
    __syncthreads();
    if (threadIdx.x == 0)
        *result = ts_fit_end_visit(&plan, &visit, visit.shape, shared.totals);
}

// A thread makes one change.
__global__ void commit(const __grid_constant__ ts_fit_plan plan,
                       const __grid_constant__ ts_fit_round round) {
    const ts_fit_picture picture = ts_fit_picture_at(&plan, blockIdx.y);
    const uint32_t change = blockIdx.x * blockDim.x + threadIdx.x;
    if (change < round.refined + round.births)
        ts_fit_commit(&plan, &round, &picture, change);
}

} // namespace

trispawn_status ts_cuda_run_fit_rounds(trispawn_context *context, const ts_fit_plan *plan,
                                       ts_fit_round round, uint32_t count, double) {
    for (uint32_t i = 0; i < count; i++) {
        ts_fit_next_round(plan, &round);
        if (ts_fit_visits(&round) == 0)
            continue;
        const size_t shared = TS_MAX(sizeof(Neighbours), round.rows * sizeof(TableRow));
        const dim3 visits(ts_fit_visits(&round), plan->pictures);
        const dim3 changes(TS_CEIL_DIV(round.refined + round.births, COMMIT_THREADS),
                           plan->pictures);
        make_visits<<<visits, round.rows / BAND * WARP, shared, ts_stream(context)>>>(*plan, round);
        commit<<<changes, COMMIT_THREADS, 0, ts_stream(context)>>>(*plan, round);
        TS_TRY(ts_check_launch(context, "fitting"));
    }
    return TRISPAWN_OK;
}
