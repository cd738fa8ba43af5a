// A warp takes its shapes 32 at a time. Each lane prepares one, and works out which lanes it meets;
// after a transposition of those bits, each lane applies just the shapes that meet its own run.
// Lanes thus work on different shapes at once, and small ones waste little of the warp.
#pragma once

#include "draw/canvas.cuh"

// A warp's records, as columns of 16 bytes so that lanes which read different ones spread over the
// banks.
template <class Rule> struct Records {
    static constexpr int PARTS = sizeof(Rule) / sizeof(uint4);
    static_assert(sizeof(Rule) == PARTS * sizeof(uint4));
    uint4 parts[PARTS][WARP];

    __device__ void store(unsigned index, const Rule &record) {
        uint4 copy[PARTS];
        memcpy(copy, &record, sizeof record);
#pragma unroll
        for (int part = 0; part < PARTS; part++)
            parts[part][index] = copy[part];
    }

    __device__ Rule load(unsigned index) const {
        uint4 copy[PARTS];
#pragma unroll
        for (int part = 0; part < PARTS; part++)
            copy[part] = parts[part][index];
        Rule record;
        memcpy(&record, copy, sizeof record);
        return record;
    }
};

template <class Rule, int ROWS>
static __device__ __forceinline__ bool is_open(const ts_pixel (&run)[ROWS]) {
    float most = run[0].transmittance;
#pragma unroll
    for (int row = 1; row < ROWS; row++)
        most = fmaxf(most, run[row].transmittance);
    return Rule::KIND == TS_PASS_CIMG || most >= TS_OPEN;
}

// `mine` has a bit for each record to apply, the first one highest. If `closing`, a lane stops when
// its run is finished; asking costs a twentieth of a triangle.
template <class Rule, int ROWS>
static __device__ __forceinline__ void
apply_records(const GpuPass &work, const Records<Rule> &records, uint32_t mine,
              ts_pixel (&run)[ROWS], Place place, bool closing) {
    auto next = [&] {
        unsigned index = WARP - 1 - __clz(mine);
        mine ^= 1u << index;
        return records.load(index);
    };
    // NOLINTBEGIN(bugprone-infinite-loop): next() changes `mine`
    // One pixel is too little work to hide a load behind, so triangles then go two at a time.
    while (ROWS == 1 && !Rule::FIGURES && (mine & (mine - 1)) != 0) {
        Rule first = next(), second = next();
        first.template apply<false>(work, run, place);
        second.template apply<false>(work, run, place);
    }
    if (Rule::FIGURES || closing) {
        for (bool open = true; mine && open; open = is_open<Rule>(run))
            next().template apply<false>(work, run, place);
    } else {
        while (mine)
            next().template apply<false>(work, run, place);
    }
    // NOLINTEND(bugprone-infinite-loop)
}

// Paints up to 32 shapes: one for each lane that is `busy`.
template <class Rule, int ROWS>
static __device__ __forceinline__ void paint_batch(const GpuPass &work, Records<Rule> &records,
                                                   ts_pixel (&run)[ROWS], Place place, bool busy,
                                                   uint32_t slot, const ts_shape &shape) {
    uint32_t open = __ballot_sync(WHOLE_WARP, is_open<Rule>(run)), lanes = 0;
    if (busy)
        lanes = ROWS == 1 ? pixels_met<Rule>(shape, place.x, place.y, open)
                          : runs_met<Rule>(shape, place.x, place.y, open);
    // Figures that each take much of the tile are done sooner by all the lanes together.
    if constexpr (Rule::FIGURES && ROWS > 1) {
        if constexpr (Rule::CAN_SHARE) {
            uint32_t met = __ballot_sync(WHOLE_WARP, lanes);
            if (work.pass.style.corners <= WARP && warp_sum(__popc(lanes)) >= 8u * __popc(met)) {
                if (lanes)
                    records.store(__popc(met & bit_range(0, threadIdx.x % WARP)),
                                  Rule::prepare(work, shape, slot, place));
                __syncwarp();
                Rule::apply_together(work, records, __popc(met), run, place);
                return __syncwarp();
            }
        }
    }
    bool rare = false;
    if (lanes) {
        Rule record = Rule::prepare(work, shape, slot, place);
        rare = record.is_rare();
        records.store(WARP - 1 - threadIdx.x % WARP, record);
    }
    __syncwarp();
    uint32_t mine = __brev(transpose_bits(lanes));
    // Enough shapes hide enough to finish pixels part of the way through.
    bool hides =
        __popc(lanes) * 4 > __popc(open) && shape.opacity >= 0.25f && !(shape.color & TS_ADDITIVE);
    bool closing =
        ROWS > 1 && Rule::KIND != TS_PASS_CIMG && __popc(__ballot_sync(WHOLE_WARP, hides)) >= 8;
    uint32_t rare_ones = Rule::HAS_RARE ? __brev(__ballot_sync(WHOLE_WARP, rare)) : 0;
    for (;;) {
        int index = WARP - 1 - __clz(rare_ones);
        apply_records(work, records, mine & bit_range(index + 1, WARP), run, place, closing);
        if (!Rule::HAS_RARE || !rare_ones)
            break;
        __syncwarp();
        records.load(index).template apply<true>(work, run, place);
        mine &= bit_range(0, index);
        rare_ones ^= 1u << index;
    }
    __syncwarp();
}
