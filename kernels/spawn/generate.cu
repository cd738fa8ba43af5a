// Spawning, in one launch. A thread owns four neighbouring particles where the arrays allow 16-byte
// stores, and otherwise one; with XORWOW it owns every 2^n-th particle of a scene.
#include "random/generators.h"
#include "spawn/quad.cuh"

namespace {

constexpr unsigned BLOCK = 128, QUAD_BLOCK = 64;
constexpr unsigned QUAD_BLOCKS_AT_ONCE = 12; // 80 registers, which the full maths needs

// The first threads also take the particles that no quad covers.
template <Scope SCOPE, bool LATER>
__global__ void __launch_bounds__(QUAD_BLOCK, QUAD_BLOCKS_AT_ONCE)
    spawn_quads(const __grid_constant__ ts_spawn_job job, uint32_t quads) {
    uint32_t thread = blockIdx.x * QUAD_BLOCK + threadIdx.x;
    if (thread < quads)
        spawn_quad<SCOPE, LATER>(job, thread);
    if (thread >= uint32_t(job.count) % QUAD)
        return;
    uint64_t at = uint64_t{quads} * QUAD + thread, index = job.first + at;
    spawn_one<SCOPE, LATER>(job, job.spawner.seed, index, at,
                            philox_words(job.spawner.seed, index, index >> 32));
}

template <bool LATER>
__global__ void __launch_bounds__(BLOCK) spawn_philox(const __grid_constant__ ts_spawn_job job) {
    uint64_t at = uint64_t{blockIdx.x} * BLOCK + threadIdx.x;
    if (at >= job.count * job.scenes)
        return;
    uint64_t seed = job.spawner.seed, index = job.first + at;
    if (job.scenes > 1) {
        uint64_t scene = at / job.count;
        seed = trispawn_scene_seed(job.seed, job.scene + scene);
        index -= scene * job.count;
    }
    spawn_one<Scope::ALL, LATER>(job, seed, index, at, philox_words(seed, index, index >> 32));
    if (job.states) {
        curandStatePhilox4_32_10_t state = {};
        curand_init(seed, index, TRISPAWN_PARTICLE_WORDS, &state);
        store(job.states, at, state);
    }
}

template <Scope SCOPE, bool LATER>
__global__ void __launch_bounds__(XORWOW_BLOCK, 4)
    spawn_xorwow(const __grid_constant__ ts_spawn_job job, unsigned lane_bits) {
    uint64_t thread = uint64_t{blockIdx.x} * XORWOW_BLOCK + threadIdx.x,
             scene = thread >> lane_bits;
    uint64_t seed = trispawn_scene_seed(job.seed, job.scene + scene);
    trispawn_xorwow start = trispawn_xorwow_seeded(seed);
    for_subsequences(job.spawner.jumps, start, job.first, scene < job.scenes ? job.count : 0,
                     thread - (scene << lane_bits), lane_bits,
                     [&](uint64_t i, curandStateXORWOW_t state) {
                         spawn_one<SCOPE, LATER>(job, seed, job.first + i, scene * job.count + i,
                                                 next_words(state));
                         if (job.states)
                             save_state(job.states, i, state);
                     });
}

template <class State, bool LATER>
__global__ void __launch_bounds__(BLOCK)
    spawn_from_states(const __grid_constant__ ts_spawn_job job) {
    uint64_t at = uint64_t{blockIdx.x} * BLOCK + threadIdx.x;
    if (at >= job.count)
        return;
    State state = static_cast<State *>(job.states)[at];
    spawn_one<Scope::ALL, LATER>(job, job.spawner.seed, job.first + at, at, next_words(state));
    store(job.states, at, state);
}

bool suits_quads(const ts_spawn_job &job) {
    const trispawn_particles &out = job.particles;
    bool one_high_word = job.first >> 32 == (job.first + job.count - 1) >> 32;
    bool plain = !changes_basics(job.later) && !(ts_attributes_in(&out) & TS_SHAPE_ATTRIBUTES);
    return job.scenes == 1 && one_high_word && !job.states && plain &&
           ts_floats_are_aligned(&out, sizeof(float4)) &&
           (!out.color || (out.color_pitch == 3 && uintptr_t(out.color) % sizeof(uint32_t) == 0));
}

template <class State>
void launch_from_states(const trispawn_context *context, const ts_spawn_job &job) {
    auto kernel =
        needs_later(job) ? spawn_from_states<State, true> : spawn_from_states<State, false>;
    kernel<<<TS_CEIL_DIV(job.count, BLOCK), BLOCK, 0, ts_stream(context)>>>(job);
}

void launch_philox(const trispawn_context *context, const ts_spawn_job &job) {
    cudaStream_t stream = ts_stream(context);
    if (job.states_use == TS_STATES_RESUME) {
        launch_from_states<curandStatePhilox4_32_10_t>(context, job);
    } else if (suits_quads(job)) {
        Scope scope =
            TS_BASIC_ATTRIBUTES & ~ts_attributes_in(&job.particles) ? Scope::ALL : scope_of(job);
        auto kernel = needs_later(job) ? (scope == Scope::RANGES ? spawn_quads<Scope::RANGES, true>
                                                                 : spawn_quads<Scope::ALL, true>)
                      : scope == Scope::RANGES  ? spawn_quads<Scope::RANGES, false>
                      : scope == Scope::NORMALS ? spawn_quads<Scope::NORMALS, false>
                                                : spawn_quads<Scope::ALL, false>;
        uint32_t quads = job.count / QUAD;
        kernel<<<quads / QUAD_BLOCK + 1, QUAD_BLOCK, 0, stream>>>(job, quads);
    } else {
        auto kernel = needs_later(job) ? spawn_philox<true> : spawn_philox<false>;
        kernel<<<TS_CEIL_DIV(job.count * job.scenes, BLOCK), BLOCK, 0, stream>>>(job);
    }
}

void launch_xorwow(const trispawn_context *context, const ts_spawn_job &job) {
    if (job.states_use == TS_STATES_RESUME)
        return launch_from_states<curandStateXORWOW_t>(context, job);
    unsigned lane_bits = xorwow_lane_bits(context, job.count, job.scenes);
    auto kernel = needs_later(job)                 ? spawn_xorwow<Scope::ALL, true>
                  : scope_of(job) == Scope::RANGES ? spawn_xorwow<Scope::RANGES, false>
                                                   : spawn_xorwow<Scope::ALL, false>;
    kernel<<<TS_CEIL_DIV(uint64_t{job.scenes} << lane_bits, XORWOW_BLOCK), XORWOW_BLOCK, 0,
             ts_stream(context)>>>(job, lane_bits);
}

} // namespace

trispawn_status ts_cuda_spawn(trispawn_context *context, const ts_spawn_job *job) {
    constexpr decltype(&launch_philox) LAUNCH[] = {TS_SPAWNING_GENERATORS(TS_NAMED, launch_)};
    LAUNCH[job->spawner.generator](context, *job);
    return ts_check_launch(context, "spawning");
}
