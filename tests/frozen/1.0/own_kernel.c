/* A program of release 1.0 that makes particles through <trispawn/device.h>, as its kernels would.
 */
#include <stdio.h>
#include <trispawn.h>
#include <trispawn/device.h>

enum { COUNT = 50 };

int main(void) {
    static const uint32_t stops[] = {0xFF0000, 0x0000FF};
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    scene.count = COUNT;
    scene.generator = TRISPAWN_GENERATOR_XORWOW;
    scene.radius = (trispawn_distribution){TRISPAWN_DISTRIBUTION_POWER, {2, 200, 3}};
    scene.emitter = (trispawn_emitter){TRISPAWN_EMITTER_RING, {9, 8, 5, 70}, NULL};
    scene.coloring = (trispawn_coloring){TRISPAWN_COLORING_RAMP, TRISPAWN_ALONG_Y, 2, stops, NULL};

    trispawn_context *context;
    trispawn_spawner spawner;
    trispawn_buffer *tables, *arrays;
    trispawn_particles all = TRISPAWN_PARTICLES_INIT;
    all.count = COUNT;
    if (trispawn_context_create(NULL, &context) ||
        trispawn_prepare_spawner(context, &scene, TRISPAWN_MEMORY_HOST, &spawner, sizeof spawner,
                                 &tables) ||
        trispawn_alloc_particles(context, &all, &arrays) || trispawn_spawn(context, &scene, &all))
        return fputs(trispawn_last_error(context), stderr), 1;
    for (size_t i = 0; i < COUNT; i++) {
        trispawn_particle one = trispawn_particle_at(&spawner, i);
        if (one.x != all.x[i] || one.y != all.y[i] || one.radius != all.radius[i] ||
            one.opacity != all.opacity[i] || one.blue != all.color[3 * i + 2])
            return fputs("the header and the library disagree", stderr), 1;
        printf("%a %a %a %d\n", one.x, one.y, one.radius, one.red);
    }
    return 0;
}
