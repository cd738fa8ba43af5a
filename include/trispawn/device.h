/* Particles and random values inside your own kernel, with the library's bits at any --fmad
 * setting. (-ftz=true, which --use_fast_math sets, changes only values below 2^-126.)
 *
 * It compiles under nvcc and NVRTC, also within extern "C" { }, and needs no other header. It is
 * also C for the host, given -ffp-contract=off. No function here checks its arguments. */
#ifndef TRISPAWN_DEVICE_H
#define TRISPAWN_DEVICE_H

#include "math/extra.h"

/* A uniform value in [lo, hi) from any generator's word, such as curand(&state). */
TRISPAWN_INLINE float trispawn_uniform_from(unsigned word, float lo, float hi) {
    return trispawn_sample_uniform(lo, trispawn_add(hi, -lo), trispawn_top_of_range(lo, hi), word);
}

/* A normal value from one word. */
TRISPAWN_INLINE float trispawn_normal_from(unsigned word, float mean, float sd) {
    return trispawn_fma(trispawn_standard_normal(word), sd, mean);
}

/* The word behind element `index` of a Philox trispawn_fill() with this seed. */
TRISPAWN_INLINE unsigned trispawn_word_at(unsigned long long seed, unsigned long long index) {
    unsigned words[4];
    trispawn_philox(seed, TRISPAWN_FILL_SUBSEQUENCE, index / 4, words);
    return index & 2 ? (index & 1 ? words[3] : words[2]) : (index & 1 ? words[1] : words[0]);
}

/* Element `index` of a float32 fill, uniform or normal. */
TRISPAWN_INLINE float trispawn_uniform_at(unsigned long long seed, unsigned long long index,
                                          float lo, float hi) {
    return trispawn_uniform_from(trispawn_word_at(seed, index), lo, hi);
}

TRISPAWN_INLINE float trispawn_normal_at(unsigned long long seed, unsigned long long index,
                                         float mean, float sd) {
    return trispawn_normal_from(trispawn_word_at(seed, index), mean, sd);
}

/* Particle `index` at its birth, from nine words of your own generator. The compiler drops the work
 * for the attributes that a kernel does not read. */
TRISPAWN_INLINE trispawn_particle
trispawn_particle_from(const trispawn_spawner *spawner, unsigned long long index,
                       const unsigned words[TRISPAWN_PARTICLE_WORDS]) {
    unsigned own[TRISPAWN_PARTICLE_WORDS], extra[TRISPAWN_EXTRA_OWN_WORDS];
    TRISPAWN_UNROLL
    for (int word = 0; word < TRISPAWN_PARTICLE_WORDS; word++)
        own[word] = words[word];
    trispawn_particle particle;
    unsigned long long cell =
        trispawn_gather_words(&spawner->extra, spawner->seed, index, own, extra);
    trispawn_place_particle(spawner, cell, own, &particle);
    trispawn_finish_particle(spawner, spawner->seed, index, own, extra, trispawn_sample, &particle);
    return particle;
}

/* Particle `index` of the scene that trispawn_prepare_spawner() was given. With XORWOW it costs a
 * jump for each set bit of the index. */
TRISPAWN_INLINE trispawn_particle trispawn_particle_at(const trispawn_spawner *spawner,
                                                       unsigned long long index) {
    unsigned words[12];
    if (spawner->generator == TRISPAWN_GENERATOR_PHILOX) {
        TRISPAWN_UNROLL
        for (int word = 0; word < TRISPAWN_PARTICLE_WORDS; word += 4)
            trispawn_philox(spawner->seed, index, (unsigned)word / 4, &words[word]);
    } else {
        trispawn_xorwow state = trispawn_xorwow_seeded(spawner->seed);
        trispawn_xorwow_skip(spawner->jumps, index, state.v);
        TRISPAWN_UNROLL
        for (int word = 0; word < TRISPAWN_PARTICLE_WORDS; word++)
            words[word] = trispawn_xorwow_next(&state);
    }
    return trispawn_particle_from(spawner, index, words);
}

#endif
