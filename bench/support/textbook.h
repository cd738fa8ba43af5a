/* The spawning peer: one particle of the default scene, by cuRAND's own calls. */
#ifndef BENCH_TEXTBOOK_H
#define BENCH_TEXTBOOK_H

#include <cmath>
#include <trispawn.h>
#ifndef __CUDACC__
#define QUALIFIERS static inline /* compiles cuRAND for the host */
#endif
#include <curand_kernel.h>

template <class State>
QUALIFIERS void textbook_particle(State &state, const trispawn_particles &out, size_t i) {
    auto between = [&](float lo, float hi) {
        float value = lo + curand_uniform(&state) * (hi - lo);
        return value < hi ? value : nextafterf(hi, lo);
    };
    out.x[i] = between(0, 640);
    out.y[i] = between(0, 480);
    out.radius[i] = between(10, 60);
    out.angle[i] = between(0, 360);
    out.velocity[i] = between(-10, 10);
    for (int c = 0; c < 3; c++) {
        int level = int(curand_uniform(&state) * 256);
        out.color[3 * i + c] = level < 255 ? level : 255;
    }
    out.opacity[i] = between(0.3f, 1.8f);
}

#endif
