// Spawning, in one launch. A thread owns four neighbouring particles where the arrays allow 16-byte
// stores, and otherwise one; with XORWOW it owns every 2^n-th particle of a scene.
#include <trispawn/device.h>
#include <type_traits>

#include "random/xorwow.cuh"
#include "spawn/attributes.h"
#include "spawn/job.h"

namespace {

constexpr unsigned BLOCK = 128, QUAD = 4;
constexpr unsigned QUAD_BLOCK = 64,
                   QUAD_BLOCKS_AT_ONCE = 12; // 80 registers, which the full maths needs

struct Words {
    unsigned at[TRISPAWN_PARTICLE_WORDS];
};

// What curand() gives after curand_init(seed, high << 32 | low, 0), without the cost of a state.
__device__ Words philox_words(uint64_t seed, uint32_t low, uint32_t high) {
    uint2 key = {uint32_t(seed), uint32_t(seed >> 32)};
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
__device__ __forceinline__ trispawn_particle make_particle(const trispawn_spawner &spawner,
                                                           uint64_t index, const Words &words) {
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
#define STORE(name, absent) store(out.name, at, p.name);
    TS_ATTRIBUTES(STORE)
    store_color(out, at, p);
}

// Four particles are made an attribute at a time, so that they share each choice of a kind.
struct Quad {
    Words of[QUAD];

    __device__ uint4 operator[](int word) const {
        return {of[0].at[word], of[1].at[word], of[2].at[word], of[3].at[word]};
    }
};

template <class Make> __device__ __forceinline__ auto each_of(uint4 words, Make make) {
    using Four = std::conditional_t<std::is_same_v<decltype(make(0u)), float>, float4, uint4>;
    return Four{make(words.x), make(words.y), make(words.z), make(words.w)};
}

template <trispawn_distribution_kind KIND>
__device__ __forceinline__ float4 sample_as(const trispawn_sampler &sampler, uint4 words) {
    return each_of(words, [&](uint32_t word) { return trispawn_sample_as(KIND, &sampler, word); });
}

// One copy serves all attributes, which keeps the kernel within the instruction cache.
__device__ __attribute__((noinline)) float4 sample_curved(trispawn_sampler sampler, uint4 words) {
    return each_of(words, [&](uint32_t word) { return trispawn_sample(&sampler, word); });
}

template <Scope SCOPE>
__device__ __forceinline__ float4 sample(const trispawn_sampler &sampler, uint4 words) {
    if (SCOPE == Scope::RANGES || sampler.kind == TRISPAWN_DISTRIBUTION_UNIFORM)
        return sample_as<TRISPAWN_DISTRIBUTION_UNIFORM>(sampler, words);
    return sample_curved(sampler, words);
}

template <Scope SCOPE>
__device__ __forceinline__ void place(const trispawn_spawner &spawner, uint64_t index,
                                      const Quad &quad, trispawn_point (&points)[QUAD]) {
    auto emit = [&](trispawn_emitter_kind kind) {
#pragma unroll
        for (unsigned i = 0; i < QUAD; i++)
            points[i] = trispawn_emit(kind, &spawner, index + i, quad.of[i].at[TRISPAWN_WORD_X],
                                      quad.of[i].at[TRISPAWN_WORD_Y]);
    };
    if (SCOPE == Scope::RANGES || spawner.emitter == TRISPAWN_EMITTER_NONE) {
        float4 x = sample<SCOPE>(spawner.x, quad[TRISPAWN_WORD_X]),
               y = sample<SCOPE>(spawner.y, quad[TRISPAWN_WORD_Y]);
        points[0] = {x.x, y.x}, points[1] = {x.y, y.y}, points[2] = {x.z, y.z},
        points[3] = {x.w, y.w};
    } else if (spawner.emitter == TRISPAWN_EMITTER_RING) {
        emit(TRISPAWN_EMITTER_RING);
    } else {
        emit(spawner.emitter);
    }
}

// trispawn_channel in the low byte, in fewer instructions: from 2^23 up, floats are whole numbers.
__device__ __forceinline__ uint4 channels(const trispawn_spawner &spawner, int channel,
                                          uint4 words) {
    float count = spawner.channel_count[channel],
          lo = __uint_as_float(0x4B000000 | spawner.channel_lo[channel]);
    return each_of(words, [&](uint32_t word) {
        return __float_as_uint(__fadd_rz(fminf(trispawn_unit(word) * count, count - 1), lo));
    });
}

// The twelve bytes of four colours.
template <Scope SCOPE>
__device__ __forceinline__ uint3 make_colors(const trispawn_spawner &spawner, const Quad &quad,
                                             const trispawn_point (&points)[QUAD], float4 radii) {
    if (SCOPE == Scope::RANGES || spawner.coloring == TRISPAWN_COLORING_CHANNELS) {
        auto bytes = [](uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
            return __byte_perm(__byte_perm(a, b, 0x40), __byte_perm(c, d, 0x40), 0x5410);
        };
        uint4 r = channels(spawner, 0, quad[TRISPAWN_WORD_RED]),
              g = channels(spawner, 1, quad[TRISPAWN_WORD_GREEN]),
              b = channels(spawner, 2, quad[TRISPAWN_WORD_BLUE]);
        return {bytes(r.x, g.x, b.x, r.y), bytes(g.y, b.y, r.z, g.z), bytes(b.z, r.w, g.w, b.w)};
    }
    const float radius[] = {radii.x, radii.y, radii.z, radii.w};
    uint32_t color[QUAD];
    auto pick = [&] {
#pragma unroll
        for (unsigned i = 0; i < QUAD; i++)
            color[i] = trispawn_color_of_palette(&spawner, points[i], radius[i],
                                                 quad.of[i].at[TRISPAWN_WORD_RED]);
    };
    // NOLINTNEXTLINE(bugprone-branch-clone): the first copy is compiled without a branch
    if (spawner.coloring == TRISPAWN_COLORING_PALETTE && spawner.along == TRISPAWN_ALONG_CHANCE) {
        pick();
    } else if (spawner.coloring == TRISPAWN_COLORING_PALETTE) {
        pick();
    } else {
#pragma unroll
        for (unsigned i = 0; i < QUAD; i++)
            color[i] = trispawn_color_of_picture(&spawner, points[i]);
    }
    return {__byte_perm(color[0], color[1], 0x4210), __byte_perm(color[1], color[2], 0x5421),
            __byte_perm(color[2], color[3], 0x6542)};
}

// All indices share their high word, which saves each particle three multiplications.
template <Scope SCOPE>
__device__ __forceinline__ void spawn_quad(const ts_spawn_job &job, uint32_t at) {
    const trispawn_spawner &spawner = job.spawner;
    const trispawn_particles &out = job.particles;
    uint32_t low = job.first, high = job.first >> 32;
    Quad quad;
#pragma unroll
    for (unsigned i = 0; i < QUAD; i++)
        quad.of[i] = philox_words(spawner.seed, low + at * QUAD + i, high);
    // The kernel for ranges is given every array, and need not look.
    auto put = [&](void *array, auto value) {
        if (SCOPE == Scope::RANGES || array)
            static_cast<decltype(value) *>(array)[at] = value;
    };
    put(out.angle, sample<SCOPE>(spawner.angle, quad[TRISPAWN_WORD_ANGLE]));
    put(out.velocity, sample<SCOPE>(spawner.velocity, quad[TRISPAWN_WORD_VELOCITY]));
    put(out.opacity, sample<SCOPE>(spawner.opacity, quad[TRISPAWN_WORD_OPACITY]));
    trispawn_point p[QUAD];
    place<SCOPE>(spawner, job.first + at * QUAD, quad, p);
    // A power law is the usual curve of a radius, so it is spared the call.
    float4 radii =
        SCOPE == Scope::ALL && spawner.radius.kind == TRISPAWN_DISTRIBUTION_POWER
            ? sample_as<TRISPAWN_DISTRIBUTION_POWER>(spawner.radius, quad[TRISPAWN_WORD_RADIUS])
            : sample<SCOPE>(spawner.radius, quad[TRISPAWN_WORD_RADIUS]);
    uint3 colors = make_colors<SCOPE>(spawner, quad, p, radii);
    put(out.x, float4{p[0].x, p[1].x, p[2].x, p[3].x});
    put(out.y, float4{p[0].y, p[1].y, p[2].y, p[3].y});
    put(out.radius, radii);
    put(out.color, colors);
}

// The first threads also take the particles that no quad covers.
template <Scope SCOPE>
__global__ void __launch_bounds__(QUAD_BLOCK, QUAD_BLOCKS_AT_ONCE)
    spawn_quads(const __grid_constant__ ts_spawn_job job, uint32_t quads) {
    uint32_t thread = blockIdx.x * QUAD_BLOCK + threadIdx.x;
    if (thread < quads)
        spawn_quad<SCOPE>(job, thread);
    if (thread >= uint32_t(job.count) % QUAD)
        return;
    uint64_t at = uint64_t{quads} * QUAD + thread, index = job.first + at;
    store_one(job.particles, at,
              make_particle<SCOPE>(job.spawner, index,
                                   philox_words(job.spawner.seed, index, index >> 32)));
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
    store_one(
        job.particles, at,
        make_particle<Scope::ALL>(job.spawner, index, philox_words(seed, index, index >> 32)));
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
    for_subsequences(
        job.spawner.jumps, start, job.first, scene < job.scenes ? job.count : 0,
        thread - (scene << lane_bits), lane_bits, [&](uint64_t i, curandStateXORWOW_t state) {
            store_one(job.particles, scene * job.count + i,
                      make_particle<SCOPE>(job.spawner, job.first + i, next_words(state)));
            if (job.states)
                save_state(job.states, i, state);
        });
}

template <class State>
__global__ void __launch_bounds__(BLOCK)
    spawn_from_states(const __grid_constant__ ts_spawn_job job) {
    uint64_t at = uint64_t{blockIdx.x} * BLOCK + threadIdx.x;
    if (at >= job.count)
        return;
    State state = static_cast<State *>(job.states)[at];
    store_one(job.particles, at,
              make_particle<Scope::ALL>(job.spawner, job.first + at, next_words(state)));
    store(job.states, at, state);
}

bool suits_quads(const ts_spawn_job &job) {
    const trispawn_particles &out = job.particles;
    bool one_high_word = job.first >> 32 == (job.first + job.count - 1) >> 32;
    return job.scenes == 1 && one_high_word && !job.states &&
           ts_floats_are_aligned(&out, sizeof(float4)) &&
           (!out.color || (out.color_pitch == 3 && uintptr_t(out.color) % sizeof(uint32_t) == 0));
}

template <class State>
void launch_from_states(const trispawn_context *context, const ts_spawn_job &job) {
    spawn_from_states<State><<<TS_CEIL_DIV(job.count, BLOCK), BLOCK, 0, ts_stream(context)>>>(job);
}

void launch_philox(const trispawn_context *context, const ts_spawn_job &job) {
    cudaStream_t stream = ts_stream(context);
    if (job.states_use == TS_STATES_RESUME) {
        launch_from_states<curandStatePhilox4_32_10_t>(context, job);
    } else if (suits_quads(job)) {
        bool plain =
            has_only_ranges(job.spawner) && ts_attributes_in(&job.particles) == TS_BASIC_ATTRIBUTES;
        auto kernel = plain ? spawn_quads<Scope::RANGES> : spawn_quads<Scope::ALL>;
        uint32_t quads = job.count / QUAD;
        kernel<<<quads / QUAD_BLOCK + 1, QUAD_BLOCK, 0, stream>>>(job, quads);
    } else {
        spawn_philox<<<TS_CEIL_DIV(job.count * job.scenes, BLOCK), BLOCK, 0, stream>>>(job);
    }
}

void launch_xorwow(const trispawn_context *context, const ts_spawn_job &job) {
    if (job.states_use == TS_STATES_RESUME)
        return launch_from_states<curandStateXORWOW_t>(context, job);
    unsigned lane_bits = xorwow_lane_bits(context, job.count, job.scenes);
    auto kernel =
        has_only_ranges(job.spawner) ? spawn_xorwow<Scope::RANGES> : spawn_xorwow<Scope::ALL>;
    kernel<<<TS_CEIL_DIV(uint64_t{job.scenes} << lane_bits, XORWOW_BLOCK), XORWOW_BLOCK, 0,
             ts_stream(context)>>>(job, lane_bits);
}

} // namespace

trispawn_status ts_cuda_spawn(trispawn_context *context, const ts_spawn_job *job) {
    constexpr decltype(&launch_philox) LAUNCH[] = {TS_SPAWNING_GENERATORS(TS_NAMED, launch_)};
    LAUNCH[job->spawner.generator](context, *job);
    return ts_check_launch(context, "spawning");
}
