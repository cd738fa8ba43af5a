// From the bitmaps to a block's list of shapes, a stretch of slots at a time.
#pragma once

#include "draw/pass.cuh"
#include "draw/ranks.cuh"

constexpr unsigned PAINT_THREADS = TILES * WARP, LIST_SIZE = 768;
constexpr unsigned GROUP = 128;        // slots, which are one load from a bitmap
constexpr unsigned THICK_SPAN = 6;     // where a span this short fills the list, shapes lie thick
constexpr unsigned SKIMMED = 2 * WARP; // groups that a warp can keep from a stretch
constexpr unsigned AHEAD = 2; // groups that a lane reads at once; more would spill its pixels

struct BinList {
    uint32_t slots[LIST_SIZE];
    uint32_t meets[TILES][LIST_SIZE / WARP + 1]; // a bit for each entry that may touch the tile
};

union BinRoom {
    BlockRanks<TILES> ranks;
    struct {
        uint4 bits[SKIMMED + 1];
        uint32_t groups[SKIMMED + 1];
        uint32_t shapes, end;
    } skims[TILES];
};

// How far a block has read its two bitmaps, and how many groups a thread will read next.
struct BinCursor {
    uint32_t slot, span;
    uint32_t listed; // shapes, so far

    __device__ uint4 unread(uint32_t group, uint4 bits) const {
        if (group != slot / GROUP)
            return bits;
        int done = slot % GROUP;
        return {bits.x & bit_range(done, 32), bits.y & bit_range(done - 32, 32),
                bits.z & bit_range(done - 64, 32), bits.w & bit_range(done - 96, 32)};
    }

    // Sets the span that nearly fills a list, from the number of shapes that some groups hold.
    __device__ void aim(unsigned list_size, float shapes, float groups) {
        span = fminf(fmaxf(__fdividef(groups * (list_size * 5.0f / 6 / PAINT_THREADS), shapes), 1),
                     WARP);
        if (slot == 0 && span <= THICK_SPAN)
            span = 1;
    }
};

// The shapes of one picture that are in all of some bitmaps.
template <int LINES> struct Bitmaps {
    const ts_shape *shapes;
    const uint4 *first;
    uint32_t groups, starts[LINES];

    __device__ Bitmaps(const GpuPass &work, uint32_t picture, const uint32_t (&lines)[LINES])
        : shapes(work.shapes + size_t{picture} * work.words * WARP),
          first(reinterpret_cast<const uint4 *>(work.bitmaps +
                                                size_t{picture} * work.lines() * work.words)),
          groups(work.words / 4) {
#pragma unroll
        for (int i = 0; i < LINES; i++)
            starts[i] = lines[i] * groups;
    }

    __device__ uint4 operator[](uint32_t group) const {
        // With no branch, so that several loads can be in flight.
        uint32_t at = min(group, groups - 1), real = group < groups ? ~0u : 0;
        uint4 bits = {real, real, real, real};
#pragma unroll
        for (uint32_t start : starts) {
            uint4 line = __ldg(first + (start + at));
            bits = {bits.x & line.x, bits.y & line.y, bits.z & line.z, bits.w & line.w};
        }
        return bits;
    }
};

// The groups from the cursor up to `end` hold this many shapes, though the list may not.
struct Stretch {
    uint32_t shapes, end;
};

// Appends to `count` listed shapes those of one group a thread, however they are bunched.
template <int LINES, unsigned SIZE>
static __device__ __forceinline__ Stretch list_thick(const Bitmaps<LINES> &bitmaps,
                                                     BinCursor cursor, BinRoom &room,
                                                     uint32_t (&slots)[SIZE], uint32_t count) {
    uint32_t start = cursor.slot / GROUP, group = start + threadIdx.x;
    uint32_t offered = room.ranks.offer(cursor.unread(group, bitmaps[group]));
    uint32_t total = __shfl_sync(WHOLE_WARP, offered, WARP - 1), taken = min(total, SIZE - count);
    for (uint32_t rank = threadIdx.x; rank / WARP * WARP < taken; rank += PAINT_THREADS) {
        uint32_t found = room.ranks.find(offered, min(rank, taken - 1));
        if (rank < taken)
            slots[count + rank] = start * GROUP + found;
    }
    return {total, start + PAINT_THREADS};
}

// The same where most groups are empty. Each warp skims its own part of the stretch, and keeps
// those that are not. The stretch ends early at the first group that a warp has no room for.
template <int LINES, unsigned SIZE>
static __device__ __forceinline__ Stretch list_thin(const Bitmaps<LINES> &bitmaps, BinCursor cursor,
                                                    BinRoom &room, uint32_t (&slots)[SIZE],
                                                    uint32_t count) {
    const unsigned lane = threadIdx.x % WARP, warp = own_warp();
    auto &skim = room.skims[warp];
    cursor.span = TS_ROUND_UP(cursor.span, AHEAD);
    uint32_t first = cursor.slot / GROUP + warp * cursor.span * WARP, kept = 0;
#pragma unroll 1
    for (unsigned step = 0; step < cursor.span; step += AHEAD) {
        uint4 read[AHEAD];
#pragma unroll
        for (unsigned i = 0; i < AHEAD; i++)
            read[i] = bitmaps[first + (step + i) * WARP + lane];
#pragma unroll
        for (unsigned i = 0; i < AHEAD; i++) {
            bool any = read[i].x | read[i].y | read[i].z | read[i].w;
            uint32_t votes = __ballot_sync(WHOLE_WARP, any),
                     at = kept + __popc(votes & ((1u << lane) - 1));
            if (any && at <= SKIMMED)
                skim.bits[at] = read[i], skim.groups[at] = first + (step + i) * WARP + lane;
            kept += __popc(votes);
        }
    }
    __syncwarp();
    uint4 own[2] = {};
#pragma unroll
    for (unsigned i = 0; i < 2; i++)
        if (2 * lane + i < kept)
            own[i] = cursor.unread(skim.groups[2 * lane + i], skim.bits[2 * lane + i]);
    uint32_t mine = count_bits(own[0]) + count_bits(own[1]), through = warp_running_sum(mine);
    if (lane == WARP - 1) {
        skim.shapes = through;
        skim.end = kept > SKIMMED ? skim.groups[SKIMMED] : 0;
    }
    __syncthreads();

    uint32_t end = room.skims[lane % TILES].end, full = __ballot_sync(WHOLE_WARP, end);
    unsigned last = full ? __ffs(full) - 1 : TILES - 1;
    uint32_t sums = warp_running_sum(lane <= last ? room.skims[lane].shapes : 0);
    uint32_t at = count + __shfl_sync(WHOLE_WARP, sums, warp) - skim.shapes + through - mine;
#pragma unroll
    for (unsigned half = 0; half < 4; half++) {
        uint4 four = own[half / 2];
        uint64_t bits =
            half % 2 ? uint64_t{four.w} << 32 | four.z : uint64_t{four.y} << 32 | four.x;
        for (; bits && warp <= last && at < SIZE; bits &= bits - 1) {
            uint32_t slot =
                skim.groups[2 * lane + half / 2] * GROUP + half % 2 * 64 + __ffsll(bits) - 1;
            slots[at++] = slot;
            prefetch(bitmaps.shapes + slot);
        }
    }
    return {__shfl_sync(WHOLE_WARP, sums, WARP - 1),
            full ? room.skims[last].end : cursor.slot / GROUP + cursor.span * PAINT_THREADS};
}

// Lists the block's next shapes, in order. Where they lie thick it lists few, since the bin may
// well be finished before it needs more. The next barrier publishes the `shared` cursor.
template <int LINES, unsigned SIZE>
static __device__ __forceinline__ uint32_t list_shapes(const Bitmaps<LINES> &bitmaps,
                                                       BinCursor &shared, BinRoom &room,
                                                       uint32_t (&slots)[SIZE]) {
    BinCursor cursor = shared;
    uint32_t count = 0;
    do {
        uint32_t start = cursor.slot / GROUP;
        cursor.span = min(cursor.span, TS_CEIL_DIV(bitmaps.groups - start, PAINT_THREADS));
        Stretch read = cursor.span > 1 ? list_thin(bitmaps, cursor, room, slots, count)
                                       : list_thick(bitmaps, cursor, room, slots, count);
        __syncthreads();
        cursor.aim(SIZE, read.shapes, read.end - start);
        count += read.shapes;
        cursor.slot = count > SIZE ? slots[SIZE - 1] + 1 : read.end * GROUP;
    } while (cursor.slot / GROUP < bitmaps.groups && cursor.span > THICK_SPAN &&
             count < SIZE * 2 / 3);
    count = min(count, SIZE);
    if (threadIdx.x == 0)
        shared = {cursor.slot, cursor.span, shared.listed + count};
    return count;
}
