// Spawning, in one launch. A thread owns four neighbouring particles where the arrays allow 16-byte
// stores, and otherwise one; with XORWOW it owns every 2^n-th particle of a scene.
#include <trispawn/device.h>

#include "xorwow.cuh"

namespace {

constexpr unsigned BLOCK = 128, QUAD = 4;

struct Words {
    unsigned at[TRISPAWN_PARTICLE_WORDS];
};

// What curand() gives after curand_init(seed, index, 0), without the cost of a state.
__device__ Words philox_words(uint64_t seed, uint64_t index) {
    uint2 key = {uint32_t(seed), uint32_t(seed >> 32)};
    uint32_t low = index, high = index >> 32;
    uint4 a = curand_Philox4x32_10({0, 0, low, high}, key);
    uint4 b = curand_Philox4x32_10({1, 0, low, high}, key);
    uint4 c = curand_Philox4x32_10({2, 0, low, high}, key);
    return {{a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x}};
}

template <class State> __device__ Words next_words(State &state) {
    Words words;
#pragma unroll
    for (unsigned &word : words.at)
        word = curand(&state);
    return words;
}

// How much of the maths a kernel carries. Most scenes are ranges alone, and then nothing branches.
enum class Scope { RANGES, ALL };

bool has_only_ranges(const trispawn_spawner &s) {
    return s.emitter == TRISPAWN_EMITTER_NONE && s.coloring == TRISPAWN_COLORING_CHANNELS &&
           (s.x.kind | s.y.kind | s.radius.kind | s.angle.kind | s.velocity.kind |
            s.opacity.kind) == TRISPAWN_DISTRIBUTION_UNIFORM;
}

template <Scope SCOPE>
__device__ __forceinline__ trispawn_particle shape(const trispawn_spawner &spawner, uint64_t index,
                                                   const Words &words) {
    if constexpr (SCOPE == Scope::ALL)
        return trispawn_particle_from(&spawner, index, words.at);
    trispawn_spawner known = spawner;
    known.emitter = TRISPAWN_EMITTER_NONE;
    known.coloring = TRISPAWN_COLORING_CHANNELS;
    known.x.kind = known.y.kind = known.radius.kind = known.angle.kind = known.velocity.kind =
        known.opacity.kind = TRISPAWN_DISTRIBUTION_UNIFORM;
    return trispawn_particle_from(&known, index, words.at);
}

template <class Value> __device__ void store(void *array, uint64_t at, Value value) {
    if (array)
        static_cast<Value *>(array)[at] = value;
}

__device__ void store_color(const trispawn_particles &out, uint64_t at,
                            const trispawn_particle &p) {
    store(out.color, at * out.color_pitch, p.red);
    store(out.color, at * out.color_pitch + 1, p.green);
    store(out.color, at * out.color_pitch + 2, p.blue);
}

__device__ void store_one(const trispawn_particles &out, uint64_t at, const trispawn_particle &p) {
    store(out.x, at, p.x);
    store(out.y, at, p.y);
    store(out.radius, at, p.radius);
    store(out.angle, at, p.angle);
    store(out.velocity, at, p.velocity);
    store(out.opacity, at, p.opacity);
    store_color(out, at, p);
}

__device__ uint32_t pack(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return a | b << 8 | c << 16 | d << 24;
}

__device__ void store_quad(const trispawn_particles &out, uint64_t quad,
                           const trispawn_particle (&p)[QUAD]) {
    store(out.x, quad, float4{p[0].x, p[1].x, p[2].x, p[3].x});
    store(out.y, quad, float4{p[0].y, p[1].y, p[2].y, p[3].y});
    store(out.radius, quad, float4{p[0].radius, p[1].radius, p[2].radius, p[3].radius});
    store(out.angle, quad, float4{p[0].angle, p[1].angle, p[2].angle, p[3].angle});
    store(out.velocity, quad, float4{p[0].velocity, p[1].velocity, p[2].velocity, p[3].velocity});
    store(out.opacity, quad, float4{p[0].opacity, p[1].opacity, p[2].opacity, p[3].opacity});
    store(out.color, quad,
          uint3{pack(p[0].red, p[0].green, p[0].blue, p[1].red),
                pack(p[1].green, p[1].blue, p[2].red, p[2].green),
                pack(p[2].blue, p[3].red, p[3].green, p[3].blue)});
}

template <Scope SCOPE>
__global__ void __launch_bounds__(BLOCK) spawn_quads(const __grid_constant__ ts_spawn_job job) {
    uint64_t quad = uint64_t{blockIdx.x} * BLOCK + threadIdx.x, at = quad * QUAD;
    if (at >= job.count)
        return;
    trispawn_particle made[QUAD];
#pragma unroll
    for (unsigned i = 0; i < QUAD; i++)
        made[i] = shape<SCOPE>(job.spawner, job.first + at + i,
                               philox_words(job.spawner.seed, job.first + at + i));
    if (at + QUAD <= job.count)
        return store_quad(job.particles, quad, made);
#pragma unroll
    for (unsigned i = 0; i < QUAD - 1; i++)
        if (at + i < job.count)
            store_one(job.particles, at + i, made[i]);
}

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
    store_one(job.particles, at, shape<Scope::ALL>(job.spawner, index, philox_words(seed, index)));
    if (job.states) {
        curandStatePhilox4_32_10_t state = {};
        curand_init(seed, index, TRISPAWN_PARTICLE_WORDS, &state);
        store(job.states, at, state);
    }
}

template <Scope SCOPE>
__global__ void __launch_bounds__(XORWOW_BLOCK, 4)
    spawn_xorwow(const __grid_constant__ ts_spawn_job job, unsigned lane_bits) {
    uint64_t thread = uint64_t{blockIdx.x} * XORWOW_BLOCK + threadIdx.x,
             scene = thread >> lane_bits;
    trispawn_xorwow start =
        trispawn_xorwow_seeded(trispawn_scene_seed(job.seed, job.scene + scene));
    for_subsequences(job.spawner.jumps, start, job.first, scene < job.scenes ? job.count : 0,
                     thread - (scene << lane_bits), lane_bits,
                     [&](uint64_t i, curandStateXORWOW_t state) {
                         store_one(job.particles, scene * job.count + i,
                                   shape<SCOPE>(job.spawner, job.first + i, next_words(state)));
                         store(job.states, i, state);
                     });
}

template <class State>
__global__ void __launch_bounds__(BLOCK)
    spawn_from_states(const __grid_constant__ ts_spawn_job job) {
    uint64_t at = uint64_t{blockIdx.x} * BLOCK + threadIdx.x;
    if (at >= job.count)
        return;
    State state = static_cast<State *>(job.states)[at];
    store_one(job.particles, at, shape<Scope::ALL>(job.spawner, job.first + at, next_words(state)));
    store(job.states, at, state);
}

bool suits_quads(const ts_spawn_job &job) {
    const trispawn_particles &out = job.particles;
    uintptr_t floats = uintptr_t(out.x) | uintptr_t(out.y) | uintptr_t(out.radius) |
                       uintptr_t(out.angle) | uintptr_t(out.velocity) | uintptr_t(out.opacity);
    return job.scenes == 1 && !job.states && floats % sizeof(float4) == 0 &&
           (!out.color || (out.color_pitch == 3 && uintptr_t(out.color) % sizeof(uint32_t) == 0));
}

} // namespace

trispawn_status ts_cuda_spawn(trispawn_context *context, const ts_spawn_job *job) {
    cudaStream_t stream = ts_stream(context);
    bool philox = job->spawner.generator == TRISPAWN_GENERATOR_PHILOX;
    bool ranges = has_only_ranges(job->spawner);
    if (job->states_use == TS_STATES_RESUME) {
        auto kernel = philox ? spawn_from_states<curandStatePhilox4_32_10_t>
                             : spawn_from_states<curandStateXORWOW_t>;
        kernel<<<TS_CEIL_DIV(job->count, BLOCK), BLOCK, 0, stream>>>(*job);
    } else if (!philox) {
        unsigned lane_bits = xorwow_lane_bits(context, job->count, job->scenes);
        auto kernel = ranges ? spawn_xorwow<Scope::RANGES> : spawn_xorwow<Scope::ALL>;
        kernel<<<TS_CEIL_DIV(uint64_t{job->scenes} << lane_bits, XORWOW_BLOCK), XORWOW_BLOCK, 0,
                 stream>>>(*job, lane_bits);
    } else if (suits_quads(*job)) {
        auto kernel = ranges ? spawn_quads<Scope::RANGES> : spawn_quads<Scope::ALL>;
        kernel<<<TS_CEIL_DIV(job->count, BLOCK * QUAD), BLOCK, 0, stream>>>(*job);
    } else {
        spawn_philox<<<TS_CEIL_DIV(job->count * job->scenes, BLOCK), BLOCK, 0, stream>>>(*job);
    }
    return ts_check_launch(context, "spawning");
}
