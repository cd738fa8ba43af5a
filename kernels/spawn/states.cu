// Spawning from cuRAND's states: the caller's, or XORWOW's, of which a thread owns every 2^n-th.
#include "spawn/one.cuh"

namespace {

constexpr unsigned BLOCK = 128;

template <Scope SCOPE, bool EXTRA>
__global__ void __launch_bounds__(XORWOW_BLOCK,
                                  blocks_that_fit(4, sizeof(unsigned[TRISPAWN_JUMP_WORDS])))
    spawn_xorwow(const __grid_constant__ ts_spawn_job job, unsigned lane_bits) {
    uint64_t thread = uint64_t{blockIdx.x} * XORWOW_BLOCK + threadIdx.x,
             scene = thread >> lane_bits;
    uint64_t seed = trispawn_scene_seed(job.seed, job.scene + scene);
    trispawn_xorwow start = trispawn_xorwow_seeded(seed);
    for_subsequences(job.spawner.jumps, start, job.first, scene < job.scenes ? job.count : 0,
                     thread - (scene << lane_bits), lane_bits,
                     [&](uint64_t i, curandStateXORWOW_t state) {
                         spawn_one<SCOPE, EXTRA>(job, seed, job.first + i, scene * job.count + i,
                                                 next_words(state));
                         if (job.states)
                             save_state(job.states, i, state);
                     });
}

template <class State> __device__ Words resume(const ts_spawn_job &job, uint64_t at) {
    State state = static_cast<State *>(job.states)[at];
    Words words = next_words(state);
    store(job.states, at, state);
    return words;
}

__global__ void __launch_bounds__(BLOCK)
    spawn_from_states(const __grid_constant__ ts_spawn_job job) {
    uint64_t at = uint64_t{blockIdx.x} * BLOCK + threadIdx.x;
    if (at < job.count)
        spawn_one<Scope::ALL, true>(job, job.spawner.seed, job.first + at, at,
                                    job.spawner.generator == TRISPAWN_GENERATOR_XORWOW
                                        ? resume<curandStateXORWOW_t>(job, at)
                                        : resume<curandStatePhilox4_32_10_t>(job, at));
}

} // namespace

void ts_launch_from_states(const trispawn_context *context, const ts_spawn_job &job) {
    if (job.states_use == TS_STATES_RESUME) {
        spawn_from_states<<<TS_CEIL_DIV(job.count, BLOCK), BLOCK, 0, ts_stream(context)>>>(job);
        return;
    }
    unsigned lane_bits = xorwow_lane_bits(context, job.count, job.scenes);
    auto kernel = needs_extra(job) || scope_of(job) != Scope::RANGES
                      ? spawn_xorwow<Scope::ALL, true>
                      : spawn_xorwow<Scope::RANGES, false>;
    kernel<<<TS_CEIL_DIV(uint64_t{job.scenes} << lane_bits, XORWOW_BLOCK), XORWOW_BLOCK, 0,
             ts_stream(context)>>>(job, lane_bits);
}
