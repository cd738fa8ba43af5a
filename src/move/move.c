/* From a scene and a time to a job. */
#include "move/move.h"

#include "move/paths.h"

static bool colors_age(const trispawn_spawn_desc *scene) {
    return scene->coloring.along == TRISPAWN_ALONG_AGE &&
           (scene->coloring.kind == TRISPAWN_COLORING_PALETTE ||
            scene->coloring.kind == TRISPAWN_COLORING_RAMP);
}

trispawn_status ts_check_time(trispawn_context *context, const trispawn_spawn_desc *scene,
                              double time) {
    if (ts_moves(scene) ? fabs(time) <= TRISPAWN_MAX_TIME : isfinite(time))
        return TRISPAWN_OK;
    return ts_invalid(context, "time is %g, but must be within %g of 0", time, TRISPAWN_MAX_TIME);
}

static double time_in(const trispawn_spawn_desc *scene, ts_moment moment) {
    double loop = scene->loop;
    if (!scene->loop)
        return moment.epoch + moment.rest;
    double whole = floor(moment.rest),
           frame = fmod(fmod(moment.epoch, loop) + fmod(whole, loop), loop);
    return (frame < 0 ? frame + loop : frame) + (moment.rest - whole);
}

/* `job` has its arrays, whose memory is the back end. */
static trispawn_status run_job(trispawn_context *context, const trispawn_spawn_desc *scene,
                               uint32_t layer, ts_moment moment, ts_move_job job) {
    if (job.from.count == 0)
        return TRISPAWN_OK;
    job.time = time_in(scene, moment);
    job.loop = scene->loop;
    job.travels = ts_travels(scene) || job.from.vx || job.from.vy;
    job.timed = ts_motion_attributes(scene) & (TS_HAS(birth) | TS_HAS(life));
    for (int axis = 0; axis < 2; axis++) {
        job.gravity[axis] = scene->gravity[axis];
        job.sides[axis] = !scene->wrap || !ts_travels(scene) ? 0
                          : axis                             ? scene->height
                                                             : scene->width;
    }
    job.drag = scene->drag;
    job.sway = scene->sway;
    job.sway_rate = job.looped_sway_rate = scene->sway != 0 ? 1.0 / scene->sway_period : 0;
    if (scene->loop)
        job.looped_sway_rate = TS_MAX(rint(job.sway_rate * job.loop), 1) / job.loop;
    job.streak = scene->streak;
    job.radius_over_life = scene->radius_over_life;
    job.opacity_over_life = scene->opacity_over_life;
    if (job.to.color) {
        trispawn_spawner spawner;
        TS_TRY(ts_make_spawner(context, job.from.memory, layer, scene, &spawner));
        job.colors = spawner.colors;
    }
    return TS_BACKEND(job.from.memory, move)(context, &job);
}

/* The arrays that moving may change. */
static ts_attribute_set changed_by(const trispawn_spawn_desc *scene) {
    return TS_HAS(x) | TS_HAS(y) | TS_HAS(radius) | TS_HAS(angle) | TS_HAS(vx) | TS_HAS(vy) |
           (scene->opacity_over_life.count ? TS_HAS(opacity) : 0) |
           (scene->streak > 0 ? TS_HAS(stretch) : 0) | (colors_age(scene) ? TS_HAS_COLOR : 0);
}

trispawn_status ts_move_to_draw(trispawn_context *context, const trispawn_spawn_desc *scene,
                                uint32_t layer, ts_moment moment, trispawn_particles *particles) {
    ts_move_job job = {.from = *particles};
    *particles = ts_only(particles, ~(TS_MOTION_ATTRIBUTES | TS_HAS(velocity)));
    job.to = ts_only(particles, changed_by(scene));
    return run_job(context, scene, layer, moment, job);
}

/* The caller's own lives stand in for the scene's. */
static trispawn_status read_scene(trispawn_context *context, trispawn_spawn_desc *scene,
                                  const trispawn_spawn_desc *given, bool has_lives) {
    trispawn_spawn_desc own = TRISPAWN_SPAWN_DESC_INIT;
    TS_TRY(ts_read_struct(context, &own, given, "spawn_desc"));
    bool lifeless = own.life.kind == TRISPAWN_DISTRIBUTION_NONE;
    if (!lifeless && !has_lives)
        return ts_invalid(context, "the scene has a life, but from.life is NULL");
    if (lifeless && has_lives)
        own.life = trispawn_uniform(1, 1);
    TS_TRY(ts_read_spawn_desc(context, scene, &own));
    scene->life.kind = lifeless ? TRISPAWN_DISTRIBUTION_NONE : scene->life.kind;
    return TRISPAWN_OK;
}

trispawn_status trispawn_move(trispawn_context *context, const trispawn_spawn_desc *given,
                              double time, const trispawn_particles *from,
                              const trispawn_particles *to) {
    trispawn_spawn_desc scene;
    trispawn_particles target;
    ts_move_job job = {0};
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_particles(context, &job.from, from));
    TS_TRY(ts_read_particles(context, &target, to));
    TS_TRY(read_scene(context, &scene, given, job.from.life || job.from.count == 0));
    TS_TRY(ts_check_time(context, &scene, time));
    if (target.memory != job.from.memory)
        return ts_invalid(context, "from and to must be in the same memory");

    /* These have a value even where `from` has no array. */
    ts_attribute_set moved = changed_by(&scene) | TS_HAS(opacity) | TS_HAS(stretch);
    trispawn_particles copied = ts_only(&target, ~moved);
    TS_TRY(ts_check_copy(context, &copied, &job.from));
    TS_TRY(ts_copy_particles(context, &copied, &job.from));
    job.to = ts_only(&target, moved);
    return run_job(context, &scene, 0, (ts_moment){0, time}, job);
}

static double largest(const trispawn_distribution *distribution) {
    trispawn_sampler sampler = ts_sampler_of(distribution);
    return TS_MAX(-sampler.least, sampler.most);
}

/* An upper bound on the speed. */
static double fastest(const trispawn_spawn_desc *scene, double frames) {
    bool born = scene->birth.kind != TRISPAWN_DISTRIBUTION_NONE;
    bool lives = scene->life.kind != TRISPAWN_DISTRIBUTION_NONE;
    double age = lives ? largest(&scene->life) : frames + (born ? largest(&scene->birth) : 0);
    double gravity = fabsf(scene->gravity[0]) + fabsf(scene->gravity[1]);
    double falling = scene->drag > 0 ? TS_MIN(age, 1 / scene->drag) : age;
    double swaying = scene->sway != 0 ? 13 * fabsf(scene->sway) / scene->sway_period : 0;
    return largest(&scene->speed) + gravity * falling + swaying;
}

void ts_widen_bounds(const trispawn_spawn_desc *scene, double frames, ts_spawn_bounds *bounds) {
    float factor = scene->radius_over_life.count ? 0 : 1;
    for (uint32_t i = 0; i < scene->radius_over_life.count; i++)
        factor = TS_MAX(factor, scene->radius_over_life.points[i]);
    if (scene->radius_over_life.count || scene->streak > 0)
        bounds->radius.hi = ts_held((double)bounds->radius.hi * factor +
                                    fastest(scene, frames) * scene->streak / 1.5);
    bounds->x.lo -= 2 * fabsf(scene->sway);
    bounds->x.hi += 2 * fabsf(scene->sway);
    if (ts_travels(scene)) {
        float far = scene->wrap ? TRISPAWN_MAX_SIDE : (float)TS_FARTHEST;
        bounds->x = bounds->y = (ts_interval){-far, far};
    }
}
