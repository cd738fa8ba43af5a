/* The CPU sets up 64 ordinary triangles at a time, by a short cut. A triangle must fare the same
 * whatever its neighbours are, and an odd one must not slip through among them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/canvas.h"

enum { GROUP = 64, COUNT = 4 * GROUP + 9, ODD = 100, WIDTH = 150, HEIGHT = 70 };

typedef struct crowd {
    float x[COUNT], y[COUNT], radius[COUNT], angle[COUNT], velocity[COUNT], opacity[COUNT];
    uint8_t color[COUNT][4];
    trispawn_particles particles;
} crowd;

static void gather(crowd *c, uint64_t seed) {
    for (size_t i = 0; i < COUNT; i++) {
        c->x[i] = (float)random_between(&seed, -20, WIDTH + 20);
        c->y[i] = (float)random_between(&seed, -20, HEIGHT + 20);
        c->radius[i] =
            i % 3 ? (float)random_between(&seed, 0.001f, 2) : (float)random_between(&seed, 2, 14);
        c->angle[i] = i % 5 ? (float)random_between(&seed, -1e5f, 1e5f) : 15 * (float)i;
        c->velocity[i] = (float)random_between(&seed, -10, 10);
        c->opacity[i] = (float)random_between(&seed, -0.2f, 1.5f);
        for (size_t channel = 0; channel < 4; channel++)
            c->color[i][channel] = (uint8_t)next_random(&seed);
    }
    c->particles = (trispawn_particles)TRISPAWN_PARTICLES_INIT;
    c->particles.count = COUNT;
    c->particles.x = c->x;
    c->particles.y = c->y;
    c->particles.radius = c->radius;
    c->particles.angle = c->angle;
    c->particles.velocity = c->velocity;
    c->particles.opacity = c->opacity;
    c->particles.color = c->color[0];
    c->particles.color_pitch = 4;
}

/* Every 64th particle is unseen in both drawings: first by its opacity, and then by being far
 * away too, which denies its neighbours the short cut. */
static void assert_same_either_way(trispawn_context *context, crowd *c, trispawn_draw_desc desc) {
    const trispawn_rule rules[] = {TRISPAWN_RULE_SMOOTH, TRISPAWN_RULE_SHARP, TRISPAWN_RULE_IDS,
                                   TRISPAWN_RULE_CIMG};
    for (size_t r = 0; r < sizeof rules / sizeof rules[0]; r++) {
        trispawn_frame frames[2];
        desc.rule = rules[r];
        for (int way = 0; way < 2; way++) {
            for (size_t i = 0; i < COUNT; i += GROUP) {
                c->opacity[i] = 0;
                c->y[i] = way ? 1e9f : 5;
            }
            frames[way] = new_frame(WIDTH, HEIGHT, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
            assert_ok(context,
                      trispawn_draw_particles(context, &desc, &c->particles, &frames[way]));
        }
        assert_memory_not_equal(frames[0].pixels, frames[0].pixels + 3, frames[0].frame_pitch - 3);
        assert_memory_equal(frames[0].pixels, frames[1].pixels, frames[0].frame_pitch);
        free(frames[0].pixels);
        free(frames[1].pixels);
    }
}

static void neighbours_change_no_pixel(void **state) {
    trispawn_context *context = context_for(state);
    crowd c;
    for (uint64_t seed = 0; seed < 24; seed++) {
        trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
        desc.time = seed % 3 ? 1234.5f * (float)seed : 0;
        desc.scale = seed % 2 ? 1 : 1.7f;
        gather(&c, seed);
        c.particles.angle = seed % 5 ? c.angle : NULL;
        c.particles.velocity = seed % 7 ? c.velocity : NULL;
        c.particles.color = seed % 11 ? c.color[0] : NULL;
        assert_same_either_way(context, &c, desc);
    }
    trispawn_context_destroy(context);
}

static void an_odd_particle_is_drawn_as_it_is_alone(void **state) {
    trispawn_context *context = context_for(state);
    crowd c;
    const struct {
        float *place, value;
    } oddities[] = {{c.angle, 3e30f},     {c.angle, 1.1e17f}, {c.angle, 2e19f},
                    {c.velocity, -7e18f}, {c.radius, -30},    {c.x, 1e30f}};
    for (size_t i = 0; i < sizeof oddities / sizeof oddities[0]; i++) {
        trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
        desc.time = 3;
        gather(&c, i);
        c.x[ODD] = c.y[ODD] = c.radius[ODD] = 30;
        c.opacity[ODD] = 1;
        oddities[i].place[ODD] = oddities[i].value;
        assert_same_either_way(context, &c, desc);
    }
    trispawn_context_destroy(context);
}

static void a_bad_particle_is_found(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_frame frame = new_frame(WIDTH, HEIGHT, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    crowd c;
    float *arrays[] = {c.x, c.y, c.radius, c.angle, c.velocity, c.opacity};
    const float values[] = {NAN, INFINITY, -INFINITY};
    for (size_t array = 0; array < sizeof arrays / sizeof arrays[0]; array++)
        for (size_t value = 0; value < sizeof values / sizeof values[0]; value++) {
            gather(&c, array);
            arrays[array][ODD] = values[value];
            assert_refused(context, trispawn_draw_particles(context, NULL, &c.particles, &frame),
                           TRISPAWN_ERROR_INVALID, "100 has a value that is NaN");
        }
    gather(&c, 0);
    c.radius[ODD] = 6e6f;
    assert_refused(context, trispawn_draw_particles(context, NULL, &c.particles, &frame),
                   TRISPAWN_ERROR_INVALID, "100 reaches past the limit");
    free(frame.pixels);
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(neighbours_change_no_pixel),
        test_on_both(an_odd_particle_is_drawn_as_it_is_alone),
        test_on_both(a_bad_particle_is_found),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
