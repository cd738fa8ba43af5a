// Finds the n-th set bit among those that a warp or a block holds. Every thread searches for a rank
// of its own, so the time is the same however the bits are bunched.
#pragma once

#include "core/warp.cuh"

// The first of COUNT places whose running sum exceeds `rank`, which it makes relative to that
// place.
template <unsigned COUNT, class SumAt>
static __device__ __forceinline__ unsigned find_place(SumAt sum_at, uint32_t &rank) {
    unsigned place = 0;
    uint32_t before = 0;
#pragma unroll
    for (unsigned step = COUNT / 2; step > 0; step /= 2) {
        uint32_t sum = sum_at(place + step - 1);
        if (sum <= rank) {
            place += step;
            before = sum;
        }
    }
    rank -= before;
    return place;
}

// The whole warp must call, each lane with its own running sum.
template <unsigned LANES>
static __device__ __forceinline__ unsigned find_lane(uint32_t sum, uint32_t &rank) {
    return find_place<LANES>([&](unsigned lane) { return __shfl_sync(WHOLE_WARP, sum, lane); },
                             rank);
}

static __device__ __forceinline__ unsigned find_bit(uint32_t bits, uint32_t rank) {
    return find_place<32>([&](unsigned bit) { return (uint32_t)__popc(bits << (31 - bit)); }, rank);
}

static __device__ __forceinline__ unsigned find_bit(uint4 four, uint32_t rank) {
    uint32_t low = __popc(four.x) + __popc(four.y);
    bool high = rank >= low;
    rank -= high ? low : 0;
    uint32_t first = high ? four.z : four.x, second = high ? four.w : four.y;
    bool odd = rank >= (uint32_t)__popc(first);
    return 64 * high + 32 * odd + find_bit(odd ? second : first, odd ? rank - __popc(first) : rank);
}

static __device__ __forceinline__ uint32_t count_bits(uint4 four) {
    return __popc(four.x) + __popc(four.y) + __popc(four.z) + __popc(four.w);
}

// 128 bits from each thread of a block.
template <unsigned WARPS> struct BlockRanks {
    uint4 bits[WARPS * WARP];
    uint32_t sums[WARPS][WARP]; // running, within each warp

    // Returns, in lane w, the number of bits through warp w, and the total in the lanes after the
    // last warp. It holds a barrier, and needs another before it is called again.
    __device__ uint32_t offer(uint4 mine) {
        unsigned lane = threadIdx.x % WARP;
        bits[threadIdx.x] = mine;
        sums[threadIdx.x / WARP][lane] = warp_running_sum(count_bits(mine));
        __syncthreads();
        return warp_running_sum(lane < WARPS ? sums[lane][WARP - 1] : 0);
    }

    // Returns 128 * thread + bit. The whole warp must call, with ranks below the total.
    __device__ uint32_t find(uint32_t offered, uint32_t rank) const {
        unsigned warp = find_lane<WARPS>(offered, rank);
        unsigned thread =
            warp * WARP + find_place<WARP>([&](unsigned lane) { return sums[warp][lane]; }, rank);
        return 128 * thread + find_bit(bits[thread], rank);
    }
};
