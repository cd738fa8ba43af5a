/* What motion means, against a float64 integration and the C library's own maths. */
#include <math.h>
#include <string.h>

#include "support/flight.h"

enum { COUNT = 600, WIDTH = 3840, HEIGHT = 2160 };

static trispawn_spawn_desc wide_scene(void) {
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    scene.count = COUNT;
    scene.width = WIDTH;
    scene.height = HEIGHT;
    return scene;
}

typedef struct axis {
    double place, speed;
} axis;

/* Classical Runge-Kutta on p' = v, v' = g - K v. */
static axis integrate(axis a, double g, double drag, double age) {
    int steps = (int)ceil(8 * age) + 1;
    double h = age / steps;
    for (int i = 0; i < steps; i++) {
        double v1 = a.speed, a1 = g - drag * v1;
        double v2 = v1 + h / 2 * a1, a2 = g - drag * v2;
        double v3 = v1 + h / 2 * a2, a3 = g - drag * v3;
        double v4 = v1 + h * a3, a4 = g - drag * v4;
        a.place += h / 6 * (v1 + 2 * v2 + 2 * v3 + v4);
        a.speed += h / 6 * (a1 + 2 * a2 + 2 * a3 + a4);
    }
    return a;
}

static void paths_are_within_a_hundredth_of_a_pixel(void **state) {
    static const float drags[] = {0, 1e-7f, 1e-6f, 1e-5f, 1e-4f, 1e-3f, 4e-3f, 0.02f, 0.2f, 1};
    const double time = 400.25;
    double worst = 0;
    for (size_t k = 0; k < sizeof drags / sizeof *drags; k++) {
        trispawn_spawn_desc scene = wide_scene();
        scene.seed = k;
        scene.drag = drags[k];
        scene.speed = trispawn_uniform(0, 20 + 2000 * scene.drag);
        scene.gravity[0] = -0.01f;
        scene.gravity[1] = 0.05f + 3 * scene.drag;
        scene.birth = trispawn_uniform(0, 400);
        scene.sway = k % 2 ? 200 : 0;
        scene.sway_period = 37.3f;
        flight f = fly(state, &scene, time);
        int in_frame = 0;
        for (size_t i = 0; i < COUNT; i++) {
            double age = time - f.born.birth[i], phase = k % 2 ? f.born.phase[i] : 0;
            axis x = integrate((axis){f.born.x[i], f.born.vx[i]}, scene.gravity[0], drags[k], age);
            axis y = integrate((axis){f.born.y[i], f.born.vy[i]}, scene.gravity[1], drags[k], age);
            x.place += scene.sway * (sin((phase + 360 * age / scene.sway_period) * RADIANS) -
                                     sin(phase * RADIANS));
            if (x.place < 0 || x.place > WIDTH || y.place < 0 || y.place > HEIGHT)
                continue;
            in_frame++;
            double miss = hypot(f.now.x[i] - x.place, f.now.y[i] - y.place);
            double turn = f.born.angle[i] + f.born.velocity[i] * age;
            worst = fmax(worst, miss);
            assert_near(miss, 0, 0.01);
            assert_near(hypot(f.now.vx[i] - x.speed, f.now.vy[i] - y.speed), 0, 0.001);
            assert_near(remainder(f.now.angle[i] - turn, 360), 0, 0.001);
        }
        assert_true(in_frame > COUNT / 8);
        land(&f);
    }
    print_message("# the worst miss is %.5f px\n", worst);
}

static void a_particle_shows_from_birth_until_its_life_is_spent(void **state) {
    const struct {
        double time;
        bool shows;
    } cases[] = {{2.999999, false}, {3, true}, {7.999999, true}, {8, false}, {-1e9, false}};
    trispawn_spawn_desc scene = wide_scene();
    scene.birth = trispawn_uniform(3, 3);
    scene.life = trispawn_uniform(5, 5);
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        flight f = fly(state, &scene, cases[k].time);
        for (size_t i = 0; i < COUNT; i++)
            assert_near(f.now.radius[i], cases[k].shows ? f.born.radius[i] : 0, 0);
        land(&f);
    }
    scene = wide_scene();
    scene.speed = trispawn_uniform(1, 1);
    flight f = fly(state, &scene, -50);
    assert_memory_equal(f.now.radius, f.born.radius, COUNT * sizeof(float));
    assert_near(f.now.x[0], f.born.x[0] - 50.0 * f.born.vx[0], 0.001);
    land(&f);
}

static void curves_and_colours_follow_the_age(void **state) {
    static const uint32_t stops[] = {0xFF0000, 0x0000FF};
    trispawn_spawn_desc scene = wide_scene();
    scene.life = trispawn_uniform(10.5f, 90);
    scene.radius_over_life = (trispawn_curve){3, {0, 2, 1}};
    scene.opacity_over_life = (trispawn_curve){2, {1, 0}};
    scene.coloring =
        (trispawn_coloring){TRISPAWN_COLORING_PALETTE, TRISPAWN_ALONG_AGE, 2, stops, NULL};
    flight f = fly(state, &scene, 10);
    for (size_t i = 0; i < COUNT; i++) {
        double spent = 10.0 / f.born.life[i], factor = spent < 0.5 ? 4 * spent : 3 - 2 * spent;
        assert_near(f.now.radius[i], f.born.radius[i] * factor, 1e-4);
        assert_near(f.now.opacity[i], fmin(f.born.opacity[i], 1) * (1 - spent), 1e-6);
        assert_int_equal(f.now.color[3 * i], spent < 0.5 ? 255 : 0);
    }
    land(&f);
}

static void a_streak_lies_along_the_way_and_adds_it(void **state) {
    trispawn_spawn_desc scene = wide_scene();
    scene.speed = trispawn_uniform(1, 9);
    scene.gravity[1] = 0.25f;
    scene.streak = 3;
    flight f = fly(state, &scene, 8);
    for (size_t i = 0; i < COUNT; i++) {
        double vx = f.born.vx[i], vy = f.born.vy[i] + 2.0, length = 1.5 * f.born.radius[i];
        assert_near(remainder(f.now.angle[i] - atan2(vy, vx) / RADIANS, 360), 0, 0.01);
        assert_near(length * f.now.stretch[i], length + 3 * hypot(vx, vy), 0.001);
    }
    land(&f);
}

static void outward_counts_from_the_emitters_centre(void **state) {
    trispawn_spawn_desc scene = wide_scene();
    scene.emitter = (trispawn_emitter){TRISPAWN_EMITTER_RING, {300, 200, 50, 90}, NULL};
    scene.speed = trispawn_uniform(2, 2);
    scene.direction = trispawn_uniform(30, 30);
    scene.outward = 1;
    flight f = fly(state, &scene, 0);
    for (size_t i = 0; i < COUNT; i++) {
        double way = atan2(f.born.y[i] - 200.0, f.born.x[i] - 300.0) + 30 * RADIANS;
        assert_near(f.born.vx[i], 2 * cos(way), 1e-5);
        assert_near(f.born.vy[i], 2 * sin(way), 1e-5);
    }
    land(&f);
}

static void a_burst_shares_its_place_birth_and_colour(void **state) {
    trispawn_spawn_desc scene = wide_scene();
    scene.first = 3;
    scene.burst = 7;
    scene.speed = trispawn_uniform(1, 2);
    scene.birth = trispawn_uniform(0, 100);
    flight f = fly(state, &scene, 0);
    for (size_t i = 1; i < COUNT; i++) {
        bool together = (scene.first + i) % 7 != 0;
        assert_int_equal(f.born.x[i] == f.born.x[i - 1], together);
        assert_int_equal(f.born.y[i] == f.born.y[i - 1], together);
        assert_int_equal(f.born.birth[i] == f.born.birth[i - 1], together);
        assert_int_equal(!memcmp(f.born.color + 3 * i, f.born.color + 3 * i - 3, 3), together);
        assert_true(f.born.vx[i] != f.born.vx[i - 1]);
    }
    land(&f);
}

static void motion_changes_none_of_the_nine_words(void **state) {
    for (int generator = 0; generator < 2; generator++) {
        trispawn_spawn_desc scene = wide_scene();
        scene.generator = (trispawn_generator)generator;
        flight still = fly(state, &scene, 0);
        scene.speed = scene.birth = scene.life = trispawn_uniform(1, 9);
        flight moving = fly(state, &scene, 0);
        for (size_t i = 0; i < 6; i++)
            assert_memory_equal(*trispawn_array_of(&still.born, trispawn_attribute_at(i)),
                                *trispawn_array_of(&moving.born, trispawn_attribute_at(i)),
                                COUNT * sizeof(float));
        assert_memory_equal(still.born.color, moving.born.color, (size_t)3 * COUNT);
        land(&still);
        land(&moving);
    }
}

static void a_loop_has_no_jump_at_its_join(void **state) {
    trispawn_spawn_desc scene = wide_scene();
    scene.loop = 50;
    scene.sway = 20;
    scene.sway_period = 17;
    flight before = fly(state, &scene, 49.9999), after = fly(state, &scene, 50);
    for (size_t i = 0; i < COUNT; i++) {
        assert_near(before.now.x[i], after.now.x[i], 0.002);
        assert_near(remainder((double)before.now.angle[i] - after.now.angle[i], 360), 0, 0.002);
    }
    land(&before);
    land(&after);
}

static void bad_motion_is_refused_with_its_cause(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_spawn_desc good = wide_scene(), scene;
    trispawn_particles p;
    block arrays = new_arrays(context, TRISPAWN_MEMORY_HOST, &good, 0, 3, &p);
    assert_ok(context, trispawn_spawn(context, &good, &p));
#define REFUSED(change, time, words)                                                               \
    scene = good;                                                                                  \
    (change);                                                                                      \
    assert_refused(context, trispawn_move(context, &scene, time, &p, &p), TRISPAWN_ERROR_INVALID,  \
                   words)
    REFUSED(scene.drag = -1, 0, "drag is -1");
    REFUSED(scene.gravity[1] = NAN, 0, "gravity");
    REFUSED(scene.sway = 1, 0, "period");
    REFUSED(scene.burst = 0, 0, "burst");
    REFUSED(scene.radius_over_life.count = 33, 0, "limit of 32");
    REFUSED(scene.opacity_over_life.count = 2, 0, "needs a life");
    REFUSED(scene.life = trispawn_uniform(1, 2), 0, "array life");
    REFUSED(scene.loop = 9, 2e15, "time");
    REFUSED(scene.loop = 0, NAN, "time");
    trispawn_buffer_destroy(arrays.buffer);
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(paths_are_within_a_hundredth_of_a_pixel),
        test_on_both(a_particle_shows_from_birth_until_its_life_is_spent),
        test_on_both(curves_and_colours_follow_the_age),
        test_on_both(a_streak_lies_along_the_way_and_adds_it),
        test_on_both(outward_counts_from_the_emitters_centre),
        test_on_both(a_burst_shares_its_place_birth_and_colour),
        test_on_both(motion_changes_none_of_the_nine_words),
        test_on_both(a_loop_has_no_jump_at_its_join),
        cmocka_unit_test(bad_motion_is_refused_with_its_cause),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
