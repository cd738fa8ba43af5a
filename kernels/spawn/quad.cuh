// Making four neighbouring particles, which go out in stores of 16 bytes.
#pragma once

#include <type_traits>

#include "spawn/one.cuh"

namespace {

constexpr unsigned QUAD = 4;

// What curand() gives after curand_init(seed, high << 32 | low, 0), without the cost of a state.
__device__ Words philox_words(uint64_t seed, uint32_t low, uint32_t high) {
    uint2 key = {uint32_t(seed), uint32_t(seed >> 32)};
    uint4 a = curand_Philox4x32_10({0, 0, low, high}, key);
    uint4 b = curand_Philox4x32_10({1, 0, low, high}, key);
    uint4 c = curand_Philox4x32_10({2, 0, low, high}, key);
    return {{a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x}};
}

__device__ uint4 extra_words(uint64_t seed, uint32_t low, uint32_t high, unsigned first) {
    uint64_t block = trispawn_extra_block(first);
    return curand_Philox4x32_10({uint32_t(block), uint32_t(block >> 32), low, high},
                                {uint32_t(seed), uint32_t(seed >> 32)});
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

// Tails are rare, so all four take the centre's polynomial side by side, and are mended if need be.
__device__ __forceinline__ float4 sample_normal(float base, float scale, uint4 words) {
    const uint32_t word[] = {words.x, words.y, words.z, words.w};
    float x[QUAD], depth[QUAD], gain[QUAD], deepest = 0;
#pragma unroll
    for (unsigned i = 0; i < QUAD; i++) {
        depth[i] = trispawn_normal_fold(word[i], &x[i]);
        gain[i] = trispawn_normal_centre(depth[i]);
        deepest = fmaxf(deepest, depth[i]);
    }
    if (deepest >= TRISPAWN_NORMAL_TAIL) {
#pragma unroll
        for (unsigned i = 0; i < QUAD; i++)
            if (depth[i] >= TRISPAWN_NORMAL_TAIL)
                gain[i] = trispawn_normal_tail(depth[i]);
    }
    return each_of({0, 1, 2, 3}, [&](uint32_t i) {
        return trispawn_fma(trispawn_mul(x[i], gain[i]), scale, base);
    });
}

template <Scope SCOPE>
__device__ __forceinline__ float4 sample(const trispawn_sampler &sampler, uint4 words) {
    if (SCOPE == Scope::RANGES || sampler.kind == TRISPAWN_DISTRIBUTION_UNIFORM)
        return sample_as<TRISPAWN_DISTRIBUTION_UNIFORM>(sampler, words);
    if (SCOPE == Scope::NORMALS)
        return sample_normal(sampler.base, sampler.scale, words);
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
    if (SCOPE != Scope::ALL || spawner.emitter == TRISPAWN_EMITTER_NONE) {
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
    if (SCOPE != Scope::ALL || spawner.coloring == TRISPAWN_COLORING_CHANNELS) {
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

// Words `first` to first + 3 of four particles, a word at a time.
__device__ __forceinline__ void extra_quad(uint64_t seed, uint32_t low, uint32_t high,
                                           unsigned first, uint4 (&words)[4]) {
    uint4 a = extra_words(seed, low, high, first), b = extra_words(seed, low + 1, high, first);
    uint4 c = extra_words(seed, low + 2, high, first), d = extra_words(seed, low + 3, high, first);
    words[0] = {a.x, b.x, c.x, d.x}, words[1] = {a.y, b.y, c.y, d.y};
    words[2] = {a.z, b.z, c.z, d.z}, words[3] = {a.w, b.w, c.w, d.w};
}

template <Scope SCOPE>
__device__ __forceinline__ void spawn_extra(const ts_spawn_job &job, uint32_t at, const Quad &quad,
                                            const trispawn_point (&points)[QUAD]) {
    const trispawn_particles &out = job.particles;
    const trispawn_extra &extra = job.spawner.extra;
    uint32_t low = uint32_t(job.first) + at * QUAD, high = job.first >> 32;
    auto put = [&](float *array, const trispawn_sampler &sampler, uint4 words) {
        if (array)
            store(array, at, sample<SCOPE>(sampler, words));
    };
    uint4 words[4];
    extra_quad(job.spawner.seed, low, high, 0, words);
    put(out.birth, extra.samplers[TRISPAWN_EXTRA_BIRTH], words[TRISPAWN_EXTRA_BIRTH]);
    put(out.life, extra.samplers[TRISPAWN_EXTRA_LIFE], words[TRISPAWN_EXTRA_LIFE]);
    if (out.vx || out.vy) {
        float4 speed =
            sample<SCOPE>(extra.samplers[TRISPAWN_EXTRA_SPEED], words[TRISPAWN_EXTRA_SPEED]);
        float4 way = sample<SCOPE>(extra.samplers[TRISPAWN_EXTRA_DIRECTION],
                                   words[TRISPAWN_EXTRA_DIRECTION]);
        trispawn_point v[] = {trispawn_launch(speed.x, way.x), trispawn_launch(speed.y, way.y),
                              trispawn_launch(speed.z, way.z), trispawn_launch(speed.w, way.w)};
        if (extra.outward) {
#pragma unroll
            for (unsigned i = 0; i < QUAD; i++)
                v[i] = trispawn_turn_outward(v[i], points[i], extra.centre,
                                             quad.of[i].at[TRISPAWN_WORD_Y]);
        }
        store(out.vx, at, float4{v[0].x, v[1].x, v[2].x, v[3].x});
        store(out.vy, at, float4{v[0].y, v[1].y, v[2].y, v[3].y});
    }
    if (out.phase || out.stretch) {
        extra_quad(job.spawner.seed, low, high, TRISPAWN_EXTRA_PHASE, words);
        put(out.phase, extra.samplers[TRISPAWN_EXTRA_PHASE], words[TRISPAWN_EXTRA_PHASE % 4]);
        put(out.stretch, extra.samplers[TRISPAWN_EXTRA_STRETCH], words[TRISPAWN_EXTRA_STRETCH % 4]);
    }
}

// All indices share their high word, which saves each particle three multiplications.
template <Scope SCOPE, bool EXTRA>
__device__ __forceinline__ void spawn_quad(const ts_spawn_job &job, uint32_t at) {
    const trispawn_spawner &spawner = job.spawner;
    const trispawn_particles &out = job.particles;
    uint32_t low = job.first, high = job.first >> 32;
    Quad quad;
#pragma unroll
    for (unsigned i = 0; i < QUAD; i++)
        quad.of[i] = philox_words(spawner.seed, low + at * QUAD + i, high);
    // The narrower kernels are given every basic array, and need not look.
    auto put = [&](void *array, auto value) {
        if (SCOPE != Scope::ALL || array)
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
    if constexpr (EXTRA)
        spawn_extra<SCOPE>(job, at, quad, p);
}

} // namespace
