// A bit stream that all the warps of a block write. In each turn every warp collects some bits in
// a buffer of its own; the turn ends by appending the buffers to the stream, in order of warp.
#pragma once

#include "core/warp.cuh"
#include "encode/huffman.h"

// A warp may put up to BITS in one turn.
template <unsigned WARPS, unsigned BITS> class BitStream {
    // Puts touch up to two words past the one that they start in.
    static constexpr unsigned WORDS = TS_CEIL_DIV(BITS, 32) + 2;

  public:
    struct Shared {
        // Word 0 is for the bits that come before the warp's own.
        uint32_t words[WARPS][1 + WORDS];
        // Each warp's count of bits and its last 32, for odd and even turns.
        uint2 ends[2][WARPS];
    };

    __device__ BitStream(Shared &memory, uint32_t *to)
        : shared(memory), own(memory.words[threadIdx.x / WARP] + 1), stream(to) {
        for (unsigned i = lane(); i < WORDS; i += WARP)
            own[i] = 0;
        __syncwarp();
    }

    // A whole warp puts every lane's `low`, and then every lane's `high`.
    __device__ void put(ts_bits low, ts_bits high) {
        uint32_t counts = ts_bit_count(low) | ts_bit_count(high) << 16;
        uint32_t sums = warp_running_sum(counts);
        uint32_t totals = __shfl_sync(WHOLE_WARP, sums, WARP - 1);
        sums -= counts;
        deposit(low, held + (sums & 0xFFFF));
        held += totals & 0xFFFF;
        deposit(high, held + (sums >> 16));
        held += totals >> 16;
    }

    // A whole warp puts one value, which every lane has.
    __device__ void put_one(ts_bits value) {
        if (lane() == 0)
            deposit(value, held);
        held += ts_bit_count(value);
    }

    // The whole block ends the turn. Each warp stores the words of the stream that end in its bits,
    // so the last few bits stay in hand until more follow.
    __device__ void end_turn() {
        __syncwarp();
        if (lane() == 0) {
            const uint32_t *last = own + held / 32;
            shared.ends[turn][threadIdx.x / WARP] =
                make_uint2(held, __funnelshift_r(held < 32 ? 0 : last[-1], last[0], held));
        }
        __syncthreads();
        uint32_t start = 0;
#pragma unroll
        for (unsigned warp = 0; warp < WARPS; warp++) {
            if (warp == threadIdx.x / WARP) {
                start = bits;
                if (lane() == 0)
                    own[-1] = last_bits;
            }
            uint2 end = shared.ends[turn][warp];
            bits += end.x;
            last_bits = end.y | __funnelshift_rc(last_bits, 0, end.x);
        }
        __syncwarp();
        for (int i = lane(); i < int((start % 32 + held) / 32); i += WARP)
            stream[start / 32 + i] = __funnelshift_l(own[i - 1], own[i], start);
        __syncwarp();
        for (unsigned i = lane(); i <= held / 32; i += WARP)
            own[i] = 0;
        __syncwarp();
        held = 0;
        turn ^= 1;
    }

    // The bits of the turns that have ended.
    __device__ uint32_t size() const {
        return bits;
    }

  private:
    static __device__ unsigned lane() {
        return threadIdx.x % WARP;
    }

    __device__ void deposit(ts_bits value, uint32_t at) {
        uint32_t low = uint32_t(value >> 8), high = uint32_t(value >> 40);
        uint32_t parts[3] = {low << at % 32, __funnelshift_l(low, high, at),
                             __funnelshift_l(high, 0, at)};
#pragma unroll
        for (int i = 0; i < 3; i++)
            if (parts[i])
                atomicOr(&own[at / 32 + i], parts[i]);
    }

    Shared &shared;
    uint32_t *own, *stream;
    uint32_t held = 0, bits = 0, last_bits = 0, turn = 0;
};
