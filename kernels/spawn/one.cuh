// Making one particle from its words.
#pragma once

#include <trispawn/device.h>

#include "random/xorwow.cuh"
#include "spawn/job.h"
#include "spawn/shapes.h"

namespace {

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
enum class Scope { RANGES, NORMALS, ALL };

Scope scope_of(const ts_spawn_job &job) {
    const trispawn_spawner &s = job.spawner;
    const ts_later &l = job.later;
    if (s.emitter != TRISPAWN_EMITTER_NONE || s.coloring != TRISPAWN_COLORING_CHANNELS)
        return Scope::ALL;
    Scope scope = Scope::RANGES;
    for (const trispawn_sampler *one : {&s.x, &s.y, &s.radius, &s.angle, &s.velocity, &s.opacity,
                                        &l.speed, &l.direction, &l.birth, &l.life, &l.stretch}) {
        if (one->kind == TRISPAWN_DISTRIBUTION_NORMAL)
            scope = Scope::NORMALS;
        else if (one->kind != TRISPAWN_DISTRIBUTION_UNIFORM)
            return Scope::ALL;
    }
    return scope;
}

// Whether the later words have a say in the basic attributes.
bool changes_basics(const ts_later &later) {
    return later.burst > 1 || later.even || later.mesh.columns || ts_scenes_differ(&later);
}

// Kernels are made with and without all that needs the later words.
bool needs_later(const ts_spawn_job &job) {
    return ts_attributes_in(&job.particles) & ~TS_BASIC_ATTRIBUTES || changes_basics(job.later);
}

__device__ uint4 later_words(uint64_t seed, uint32_t low, uint32_t high, unsigned first) {
    uint64_t block = ts_later_block(first);
    return curand_Philox4x32_10({uint32_t(block), uint32_t(block >> 32), low, high},
                                {uint32_t(seed), uint32_t(seed >> 32)});
}

template <Scope SCOPE>
__device__ __forceinline__ trispawn_particle make_particle(const trispawn_spawner &spawner,
                                                           uint64_t index, const Words &words) {
    if constexpr (SCOPE != Scope::RANGES)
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

__device__ void store_basic(const trispawn_particles &out, uint64_t at,
                            const trispawn_particle &p) {
    store(out.x, at, p.x);
    store(out.y, at, p.y);
    store(out.radius, at, p.radius);
    store(out.angle, at, p.angle);
    store(out.velocity, at, p.velocity);
    store(out.opacity, at, p.opacity);
    store_color(out, at, p);
}

// One copy serves all the later attributes.
__device__ __attribute__((noinline)) float sample_one(const trispawn_sampler &sampler,
                                                      uint32_t word) {
    return trispawn_sample(&sampler, word);
}

__device__ void store_sample(float *array, uint64_t at, const trispawn_sampler &sampler,
                             uint32_t word) {
    if (array)
        array[at] = sample_one(sampler, word);
}

__device__ void set_color(trispawn_particle &p, uint32_t color) {
    p.red = color, p.green = color >> 8, p.blue = color >> 16;
}

// A colouring reads the triangle's centroid.
__device__ __attribute__((noinline)) void move_into_mesh(const ts_spawn_job &job, uint64_t seed,
                                                         uint64_t index, uint64_t at,
                                                         uint32_t red_word, trispawn_particle &p) {
    const trispawn_spawner *spawner = &job.spawner;
    trispawn_point centroid =
        ts_mesh_triangle(&job.later, spawner, seed, index, &job.particles, at);
    p.x = centroid.x;
    p.y = centroid.y;
    if (spawner->coloring == TRISPAWN_COLORING_CHANNELS)
        return;
    uint32_t color = spawner->coloring == TRISPAWN_COLORING_PALETTE
                         ? trispawn_color_of_palette(spawner, centroid, p.radius, red_word)
                         : trispawn_color_of_picture(spawner, centroid);
    set_color(p, color);
}

// Makes element `at`, which is particle `index` of the scene with this seed.
template <Scope SCOPE, bool LATER>
__device__ __forceinline__ void spawn_one(const ts_spawn_job &job, uint64_t seed, uint64_t index,
                                          uint64_t at, Words words) {
    const trispawn_particles &out = job.particles;
    if constexpr (!LATER)
        return store_basic(out, at, make_particle<SCOPE>(job.spawner, index, words));

    const ts_later &later = job.later;
    uint4 first = later_words(seed, index, index >> 32, 0);
    unsigned own[] = {first.x, first.y, first.z, first.w};
    uint64_t cell = index;
    if (later.burst > 1) {
        cell /= later.burst;
        ts_burst shared = ts_burst_at(seed, cell);
        ts_join_burst(&shared, words.at, own, 1);
    }
    if (later.even)
        ts_place_evenly(seed, cell, words.at, 1);
    trispawn_particle p = make_particle<SCOPE>(job.spawner, cell, words);
    if (later.mesh.columns)
        move_into_mesh(job, seed, index, at, words.at[TRISPAWN_WORD_RED], p);
    if (ts_scenes_differ(&later)) {
        ts_scene_choices choices = ts_choices_of(&later, &job.spawner.colors, seed);
        p.radius = index < choices.cutoff ? p.radius : 0;
        if (later.sample_side)
            set_color(p,
                      ts_sampled_color(&later, &job.spawner.colors, &choices,
                                       words.at[TRISPAWN_WORD_RED], words.at[TRISPAWN_WORD_GREEN]));
    }
    store_basic(out, at, p);
    if (out.vx || out.vy) {
        trispawn_point velocity = ts_launch(sample_one(later.speed, own[TS_LATER_SPEED]),
                                            sample_one(later.direction, own[TS_LATER_DIRECTION]));
        if (later.outward)
            velocity =
                ts_turn_outward(velocity, {p.x, p.y}, later.centre, words.at[TRISPAWN_WORD_Y]);
        store(out.vx, at, velocity.x);
        store(out.vy, at, velocity.y);
    }
    store_sample(out.birth, at, later.birth, own[TS_LATER_BIRTH]);
    store_sample(out.life, at, later.life, own[TS_LATER_LIFE]);
    if (ts_attributes_in(&out) & TS_SECOND_BLOCK_ATTRIBUTES) {
        uint4 second = later_words(seed, index, index >> 32, TS_LATER_PHASE);
        store_sample(out.phase, at, later.phase, second.x);
        store_sample(out.stretch, at, later.stretch, second.y);
        ts_store_shape(&later, &out, at, second.z, second.w);
    }
}

} // namespace
