/* Turbulence, orbits and path-over-life, against the formulas of docs/motion.md in float64. */
#include <string.h>
#include <trispawn/math/generators.h>

#include "support/flight.h"

enum { WIDTH = 1920, HEIGHT = 1080, WAVES = 8 };

typedef struct point {
    double x, y;
} point;

static trispawn_spawn_desc scene_of(uint64_t count) {
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    scene.count = count;
    scene.width = WIDTH;
    scene.height = HEIGHT;
    return scene;
}

static point wave_velocity(const trispawn_spawn_desc *scene, unsigned k, point at, double time) {
    const trispawn_turbulence *eddies = &scene->turbulence;
    unsigned words[4];
    trispawn_philox(scene->seed, UINT64_MAX, UINT64_MAX - WAVES + k, words);
    double heading = (3 * k + (words[0] >> 24) / 256.0) * 180 / WAVES * RADIANS;
    double length = 2 * eddies->size / pow(2, 1.5 * ((k + (words[1] >> 24) / 256.0) / WAVES - 0.5));
    double turns = (at.x * cos(heading) + at.y * sin(heading)) / length + words[2] / 4294967296.0;
    double cycles = fmax(rint(6 * eddies->size * fabs(sin(heading)) / length), 1);
    if (eddies->period > 0)
        turns += copysign(cycles, sin(heading)) * time / eddies->period;
    double speed = eddies->speed / 2 * cos(360 * turns * RADIANS);
    return (point){-speed * sin(heading), speed * cos(heading)};
}

static point stirred(const trispawn_spawn_desc *scene, point at, double age, double time,
                     point born, double birth) {
    double turnover = (double)scene->turbulence.size / scene->turbulence.speed;
    double curling = age < turnover ? age : 2 * turnover - turnover * turnover / age;
    for (unsigned shear = 0; shear < 4 * WAVES; shear++) {
        point v = wave_velocity(scene, shear % WAVES, at, time);
        at = (point){at.x + v.x * curling / 4, at.y + v.y * curling / 4};
    }
    for (unsigned k = 0; k < WAVES; k++) {
        point v = wave_velocity(scene, k, born, birth);
        at = (point){at.x + v.x * (age - curling), at.y + v.y * (age - curling)};
    }
    return at;
}

static double path_age(const trispawn_curve *curve, double age, double life) {
    if (!curve->count)
        return age;
    double whole, part = modf(age / life * (curve->count - 1), &whole);
    return life * ((1 - part) * curve->points[(int)whole] + part * curve->points[(int)whole + 1]);
}

static point place_at(const trispawn_spawn_desc *scene, const trispawn_particles *born, size_t i,
                      double time) {
    double age = path_age(&scene->path_over_life, time - born->birth[i], born->life[i]);
    point start = {born->x[i], born->y[i]};
    point at = {start.x + born->vx[i] * age,
                start.y + born->vy[i] * age + scene->gravity[1] * age * age / 2};
    if (scene->turbulence.speed > 0)
        at = stirred(scene, at, age, time, start, born->birth[i]);
    point centre = {scene->emitter.args[0], scene->emitter.args[1]};
    double radius = hypot(at.x - centre.x, at.y - centre.y);
    double angle = atan2(at.y - centre.y, at.x - centre.x) +
                   scene->orbit * RADIANS * age /
                       (scene->orbit_falloff > 0 ? 1 + radius / scene->orbit_falloff : 1);
    return (point){centre.x + radius * cos(angle), centre.y + radius * sin(angle)};
}

/* The bits of `options` turn on turbulence, its period, the orbit, its falloff and the curve. */
static trispawn_spawn_desc scene_with(unsigned options) {
    trispawn_spawn_desc scene = scene_of(200);
    scene.seed = options;
    scene.emitter = (trispawn_emitter){TRISPAWN_EMITTER_DISC, {900, 500, 500}, NULL};
    scene.speed = trispawn_uniform(0, 2);
    scene.gravity[1] = 0.01f;
    scene.birth = trispawn_uniform(0, 150);
    scene.life = trispawn_uniform(160, 200);
    if (options & 1)
        scene.turbulence = (trispawn_turbulence){1.5f, 150, options & 2 ? 170 : 0};
    scene.orbit = options & 4 ? -2.5f : 0;
    scene.orbit_falloff = options & 8 ? 200 : 0;
    if (options & 16)
        scene.path_over_life = (trispawn_curve){4, {1, 0, 0.25f, 1.25f}};
    return scene;
}

static void places_and_velocities_follow_the_formulas(void **state) {
    const double time = 151.25, moment = 1.0 / 32;
    double worst = 0;
    for (unsigned options = 0; options < 32; options++) {
        trispawn_spawn_desc scene = scene_with(options);
        flight f = fly(state, &scene, time);
        size_t true_velocities = 0;
        for (size_t i = 0; i < scene.count; i++) {
            point at = place_at(&scene, &f.born, i, time);
            point next = place_at(&scene, &f.born, i, time + moment);
            double age = path_age(&scene.path_over_life, time - f.born.birth[i], f.born.life[i]);
            double turn = f.born.angle[i] + f.born.velocity[i] * age;
            worst = fmax(worst, hypot(f.now.x[i] - at.x, f.now.y[i] - at.y));
            assert_near(worst, 0, 0.01);
            assert_near(remainder(f.now.angle[i] - turn, 360), 0, 0.001);
            true_velocities += hypot(f.now.vx[i] - (next.x - at.x) / moment,
                                     f.now.vy[i] - (next.y - at.y) / moment) < 0.05;
        }
        assert_true(true_velocities > scene.count * 9 / 10); /* the fastest are held to a bound */
        land(&f);
    }
    print_message("# the worst miss is %.5f px\n", worst);
}

static void turbulence_carries_by_about_speed_times_age(void **state) {
    static const double ages[] = {2, 20, 40, 100, 1000};
    trispawn_spawn_desc scene = scene_of(4000);
    scene.turbulence = (trispawn_turbulence){1.5f, 60, 0};
    for (size_t k = 0; k < sizeof ages / sizeof *ages; k++) {
        flight f = fly(state, &scene, ages[k]);
        double squares = 0;
        for (size_t i = 0; i < scene.count; i++)
            squares += pow(hypotf(f.now.x[i] - f.born.x[i], f.now.y[i] - f.born.y[i]), 2);
        assert_near(sqrt(squares / (double)scene.count) / (1.5 * ages[k]), 0.8, 0.3);
        land(&f);
    }
}

/* By chance alone a cell's count would stray by 5%. */
static void turbulence_keeps_an_even_spread_even(void **state) {
    enum { COLUMNS = 32, ROWS = 18, EACH = 400 };
    trispawn_spawn_desc scene = scene_of((uint64_t)COLUMNS * ROWS * EACH);
    scene.placement = TRISPAWN_PLACEMENT_EVEN;
    scene.turbulence = (trispawn_turbulence){2, 120, 200};
    scene.wrap = 1;
    flight f = fly(state, &scene, 60);
    int counts[ROWS][COLUMNS] = {{0}};
    for (size_t i = 0; i < scene.count; i++)
        counts[(int)f.now.y[i] * ROWS / HEIGHT % ROWS]
              [(int)f.now.x[i] * COLUMNS / WIDTH % COLUMNS]++;
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            assert_in_range(counts[row][column], EACH - EACH / 10, EACH + EACH / 10);
    land(&f);
}

static void a_path_at_zero_holds_the_birthplace_exactly(void **state) {
    trispawn_spawn_desc scene = scene_with(31);
    scene.birth = trispawn_uniform(0, 0);
    scene.life = trispawn_uniform(90, 90);
    scene.path_over_life = (trispawn_curve){4, {1, 0, 0, 1}};
    scene.streak = 2;
    flight f = fly(state, &scene, 41.5);
    for (size_t i = 0; i < scene.count; i++) {
        assert_true(f.now.x[i] == f.born.x[i] && f.now.y[i] == f.born.y[i]);
        assert_true(f.now.stretch[i] == 1);
        assert_near(remainder(f.now.angle[i] - f.born.angle[i], 360), 0, 1e-4);
    }
    land(&f);
}

/* Equal bits a loop apart would follow from any sawtooth. Here the last moment meets the first. */
static void loops_join_without_a_jump(void **state) {
    for (unsigned options = 0; options < 33; options++) {
        trispawn_spawn_desc scene = options < 32 ? scene_with(options) : scene_of(200);
        scene.loop = 210;
        scene.orbit = options < 32 ? scene.orbit : 0.3f;
        flight before = fly(state, &scene, 210 - 1e-4), after = fly(state, &scene, 0);
        int showing = 0;
        for (size_t i = 0; i < scene.count; i++)
            if (before.now.radius[i] > 0 && after.now.radius[i] > 0) {
                assert_near(before.now.x[i], after.now.x[i], 0.1);
                assert_near(before.now.y[i], after.now.y[i], 0.1);
                showing++;
            }
        assert_true(showing > 100);
        land(&before);
        land(&after);
    }
}

static void a_streak_lies_along_the_orbit(void **state) {
    trispawn_spawn_desc scene = scene_of(100);
    scene.emitter = (trispawn_emitter){TRISPAWN_EMITTER_RING, {700, 400, 300, 300}, NULL};
    scene.radius = trispawn_uniform(4, 4);
    scene.orbit = 2;
    scene.streak = 3;
    flight f = fly(state, &scene, 17);
    for (size_t i = 0; i < scene.count; i++) {
        double outward = atan2f(f.now.y[i] - 400, f.now.x[i] - 700) / RADIANS;
        assert_near(remainder(f.now.angle[i] - outward, 360), 90, 0.1);
        assert_near(f.now.stretch[i], 1 + 3 * 300 * 2 * RADIANS / (1.5 * 4), 0.01);
    }
    land(&f);
}

static void what_cannot_flow_is_refused(void **state) {
    static const char *const cases[][3] = {
        {"turbulence = 1", "SPEED,SIZE"},
        {"turbulence = 1,0", "SPEED,SIZE"},
        {"turbulence = 1,50,0", "SPEED,SIZE"},
        {"turbulence = 1,2,3,4", "SPEED,SIZE"},
        {"turbulence = 1e30,50", "the speed of turbulence"},
        {"turbulence = 1,50\nloop = 9", "a loop with turbulence needs a life"},
        {"orbit = 1,-5", "DEG,FALLOFF"},
        {"orbit = 1,50\nloop = 9", "falloff needs a life"},
        {"path-over-life = 1,0", "path-over-life needs a life"}};
    trispawn_context *context = context_for(state);
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        trispawn_recipe *recipe;
        trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
        assert_ok(context, trispawn_recipe_create(context, &recipe));
        trispawn_status status =
            trispawn_recipe_read(context, recipe, cases[k][0], strlen(cases[k][0]));
        assert_refused(
            context, status ? status : trispawn_recipe_resolve(context, recipe, &scene, NULL, NULL),
            TRISPAWN_ERROR_INVALID, cases[k][1]);
        trispawn_recipe_destroy(recipe);
    }
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(places_and_velocities_follow_the_formulas),
        cmocka_unit_test(turbulence_carries_by_about_speed_times_age),
        cmocka_unit_test(turbulence_keeps_an_even_spread_even),
        test_on_both(a_path_at_zero_holds_the_birthplace_exactly),
        cmocka_unit_test(loops_join_without_a_jump),
        test_on_both(a_streak_lies_along_the_orbit),
        cmocka_unit_test(what_cannot_flow_is_refused),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
