// Making one particle from its words.
#pragma once

#include <trispawn/device.h>

#include "random/xorwow.cuh"
#include "spawn/mesh.h"

// For a job that resumes states, or has XORWOW.
void ts_launch_from_states(const trispawn_context *context, const ts_spawn_job &job);

namespace {

struct Words {
    unsigned at[TRISPAWN_PARTICLE_WORDS];
};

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
    const trispawn_sampler *e = s.extra.samplers;
    if (s.emitter != TRISPAWN_EMITTER_NONE || s.coloring != TRISPAWN_COLORING_CHANNELS)
        return Scope::ALL;
    Scope scope = Scope::RANGES;
    for (const trispawn_sampler *one : {&s.x, &s.y, &s.radius, &s.angle, &s.velocity, &s.opacity, e,
                                        e + 1, e + 2, e + 3, e + 4, e + 5}) {
        if (one->kind == TRISPAWN_DISTRIBUTION_NORMAL)
            scope = Scope::NORMALS;
        else if (one->kind != TRISPAWN_DISTRIBUTION_UNIFORM)
            return Scope::ALL;
    }
    return scope;
}

// Whether the extra words have a say in the basic attributes.
bool changes_basics(const ts_spawn_job &job) {
    const trispawn_extra &extra = job.spawner.extra;
    return extra.burst > 1 || extra.even || job.mesh.columns || trispawn_scenes_differ(&extra) ||
           job.given[0] || job.given[1] || job.given[2];
}

// Kernels are made with and without all that needs the extra words.
bool needs_extra(const ts_spawn_job &job) {
    return ts_attributes_in(&job.particles) & ~TS_BASIC_ATTRIBUTES || changes_basics(job);
}

template <Scope SCOPE>
__device__ __forceinline__ trispawn_particle make_basic(const trispawn_spawner &spawner,
                                                        uint64_t index, const Words &words) {
    if constexpr (SCOPE == Scope::RANGES) {
        trispawn_spawner known = spawner;
        known.emitter = TRISPAWN_EMITTER_NONE;
        known.coloring = TRISPAWN_COLORING_CHANNELS;
        known.x.kind = known.y.kind = known.radius.kind = known.angle.kind = known.velocity.kind =
            known.opacity.kind = TRISPAWN_DISTRIBUTION_UNIFORM;
        return make_basic<Scope::ALL>(known, index, words);
    } else {
        trispawn_particle p;
        trispawn_place_particle(&spawner, index, words.at, &p);
        trispawn_color_particle(&spawner, words.at, &p);
        return p;
    }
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

// One copy serves all the extra attributes.
__device__ __attribute__((noinline)) float sample_one(const trispawn_sampler *sampler,
                                                      unsigned word) {
    return trispawn_sample(sampler, word);
}

__device__ __attribute__((noinline)) trispawn_point
mesh_triangle(const ts_spawn_job &job, uint64_t seed, uint64_t index, uint64_t at) {
    return ts_mesh_triangle(&job, seed, index, at);
}

// Makes element `at`, which is particle `index` of the scene with this seed.
template <Scope SCOPE, bool EXTRA>
__device__ __forceinline__ void spawn_one(const ts_spawn_job &job, uint64_t seed, uint64_t index,
                                          uint64_t at, Words words) {
    const trispawn_particles &out = job.particles;
    if constexpr (!EXTRA)
        return store_basic(out, at, make_basic<SCOPE>(job.spawner, index, words));
    unsigned extra[TRISPAWN_EXTRA_OWN_WORDS];
    uint64_t cell = trispawn_gather_words(&job.spawner.extra, seed, index, words.at, extra);
    trispawn_particle p = make_basic<SCOPE>(job.spawner, cell, words);
    if (job.mesh.columns) {
        trispawn_point centroid = mesh_triangle(job, seed, index, at);
        p.x = centroid.x;
        p.y = centroid.y;
    }
    p.x = job.given[0] ? job.given[0][at] : p.x;
    p.y = job.given[1] ? job.given[1][at] : p.y;
    p.radius = job.given[2] ? job.given[2][at] : p.radius;
    trispawn_finish_particle(&job.spawner, seed, index, words.at, extra, sample_one, &p);
    store_basic(out, at, p);
    store(out.vx, at, p.vx);
    store(out.vy, at, p.vy);
    store(out.birth, at, p.birth);
    store(out.life, at, p.life);
    store(out.phase, at, p.phase);
    store(out.stretch, at, p.stretch);
    ts_store_shape(&out, at, &p);
}

} // namespace
