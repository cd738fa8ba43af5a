// XORWOW states for a run of subsequences, at one table-driven jump each. curand_init spends up to
// three bit-by-bit matrix products on every two bits of the subsequence.
#pragma once

#include <curand_kernel.h>

#include "core/runtime.cuh"
#include "random/generators.h"
#include "random/states.h"
#include "random/xorwow.h"

constexpr unsigned XORWOW_BLOCK = 256;

// The threads that share a run, as a power of two: enough to fill the GPU `runs` times over.
static inline unsigned xorwow_lane_bits(const trispawn_context *context, uint64_t count,
                                        uint64_t runs) {
    uint64_t room = 1024ull * context->cuda.multiprocessors / runs;
    unsigned bits = 0;
    while (1ull << bits < count && 2ull << bits <= room)
        bits++;
    return bits;
}

__device__ inline curandStateXORWOW_t curand_state_of(const trispawn_xorwow &stream) {
    curandStateXORWOW_t state = {};
    state.d = stream.weyl;
#pragma unroll
    for (int i = 0; i < 5; i++)
        state.v[i] = stream.v[i];
    return state;
}

// Through our own type, so that the padding of cuRAND's is written too.
__device__ inline void save_state(void *states, uint64_t at, const curandStateXORWOW_t &state) {
    const unsigned *v = state.v;
    static_cast<ts_xorwow_state *>(states)[at] = {{state.d, {v[0], v[1], v[2], v[3], v[4]}}, {}};
}

// Calls use(i, state) for i = lane, lane + 2^lane_bits, ... below count, where the state is `start`
// moved on by first + i subsequences. Every thread of the block must call it.
template <class Use>
__device__ void for_subsequences(const uint32_t *__restrict__ jumps, trispawn_xorwow start,
                                 uint64_t first, uint64_t count, unsigned lane, unsigned lane_bits,
                                 Use use) {
    __shared__ uint32_t stride_jump[TRISPAWN_JUMP_WORDS];
    for (unsigned i = threadIdx.x; i < TRISPAWN_JUMP_WORDS; i += XORWOW_BLOCK)
        stride_jump[i] = ts_later_jumps(jumps, lane_bits)[i];
    __syncthreads();
    if (lane >= count)
        return;
    trispawn_xorwow_skip(jumps, first + lane, start.v);
    for (uint64_t i = lane;;) {
        use(i, curand_state_of(start));
        if ((i += 1u << lane_bits) >= count)
            return;
        trispawn_xorwow_jump(stride_jump, start.v);
    }
}
