/* From a scene and a time to a job. */
#include "move/move.h"

#include "move/eddies.h"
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

static double time_in(const trispawn_spawn_desc *scene, double time) {
    if (!scene->loop)
        return time;
    double whole = floor(time), frame = fmod(whole, scene->loop);
    return (frame < 0 ? frame + scene->loop : frame) + (time - whole);
}

/* An orbit's speed grows with the radius, which is taken to be within twice the frame. */
static float flow_speed(const trispawn_spawn_desc *scene) {
    const trispawn_turbulence *eddies = &scene->turbulence;
    bool changes = eddies->speed > 0 && eddies->period > 0;
    double change = changes ? ts_rate_in_loop(1.0 / eddies->period, scene->loop) : 0;
    double radius = 2.0 * TS_MAX(scene->width, scene->height);
    double turns = TS_MAX(fabs(scene->orbit / 360.0),
                          fabs(ts_rate_in_loop(scene->orbit / 360.0, scene->loop)));
    if (scene->orbit_falloff > 0)
        radius = TS_MIN(radius, scene->orbit_falloff);
    return ts_clamp_position(TS_FLOW_GAIN * (eddies->speed + TS_RISE * change * eddies->size) +
                             360 * TS_RADIAN * turns * radius);
}

static void set_flow(ts_move_job *job, const trispawn_spawn_desc *scene) {
    trispawn_point centre = ts_centre_of(scene);
    job->flows = ts_flows(scene);
    job->flow_speed = flow_speed(scene);
    job->eddies = ts_eddies_of(scene);
    job->orbit_rate = scene->orbit / 360.0;
    job->looped_orbit_rate = ts_rate_in_loop(job->orbit_rate, scene->loop);
    job->orbit_slowing = scene->orbit_falloff > 0 ? 1.0 / scene->orbit_falloff : 0;
    job->centre[0] = centre.x;
    job->centre[1] = centre.y;
}

/* `job` has its arrays, whose memory is the back end. */
static trispawn_status run_job(trispawn_context *context, const trispawn_spawn_desc *scene,
                               uint32_t layer, double time, ts_move_job job) {
    if (job.from.count == 0)
        return TRISPAWN_OK;
    job.time = time_in(scene, time);
    job.loop = scene->loop;
    job.travels = ts_travels(scene) || job.from.vx || job.from.vy;
    job.timed = ts_motion_attributes(scene) & (TS_HAS(birth) | TS_HAS(life));
    set_flow(&job, scene);
    bool wraps = scene->wrap && (job.travels || job.flows);
    for (int axis = 0; axis < 2; axis++) {
        job.gravity[axis] = scene->gravity[axis];
        job.sides[axis] = !wraps ? 0 : axis ? scene->height : scene->width;
    }
    job.drag = scene->drag;
    job.sway = scene->sway;
    job.sway_rate = scene->sway != 0 ? 1.0 / scene->sway_period : 0;
    job.looped_sway_rate = ts_rate_in_loop(job.sway_rate, scene->loop);
    job.path_over_life = scene->path_over_life;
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
                                uint32_t layer, double time, bool in_place,
                                trispawn_particles *particles) {
    ts_attribute_set changed = changed_by(scene) & ~TS_MOTION_ATTRIBUTES;
    ts_move_job job = {.from = *particles, .to = ts_only(particles, changed)};
    if (!in_place) {
        void *block;
        TS_TRY(ts_reserve(context, TS_USE_DRAW_MOVED, (ts_space)particles->memory,
                          ts_particle_bytes(changed, particles->count), &block));
        job.to = ts_particles_in(block, particles->memory, changed, particles->count);
    }
    *particles = ts_only(particles, ~(TS_MOTION_ATTRIBUTES | TS_HAS(velocity)));
    ts_take_arrays(particles, &job.to);
    return run_job(context, scene, layer, time, job);
}

trispawn_status ts_check_movable(trispawn_context *context, const trispawn_spawn_desc *scene,
                                 const trispawn_particles *particles) {
    ts_attribute_set needed = ts_motion_attributes(scene) & (TS_HAS(birth) | TS_HAS(life));
    needed |= ts_is_constant(&scene->speed, 0) ? 0 : TS_HAS(vx) | TS_HAS(vy);
    needed &= ts_is_constant(&scene->birth, 0) ? ~TS_HAS(birth) : ~0u;
    ts_attribute_set missing = needed & ~ts_attributes_in(particles);
    if (!missing || particles->count == 0)
        return TRISPAWN_OK;
    return ts_invalid(context,
                      "the scene's motion needs the array %s, which the particles lack: allocate "
                      "them with trispawn_alloc_for_scene",
                      trispawn_attribute_at((size_t)__builtin_ctz(missing))->name);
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
    TS_TRY(ts_read_scene_of_table(context, &scene, given, &job.from));
    TS_TRY(ts_check_movable(context, &scene, &job.from));
    TS_TRY(ts_check_time(context, &scene, time));
    if (target.memory != job.from.memory)
        return ts_invalid(context, "from and to must be in the same memory");

    /* These have a value even where `from` has no array. */
    ts_attribute_set moved = changed_by(&scene) | TS_HAS(opacity) | TS_HAS(stretch);
    trispawn_particles copied = ts_only(&target, ~moved);
    TS_TRY(ts_check_copy(context, &copied, &job.from));
    TS_TRY(ts_copy_particles(context, &copied, &job.from));
    job.to = ts_only(&target, moved);
    return run_job(context, &scene, 0, time, job);
}

static double largest(const trispawn_distribution *distribution) {
    trispawn_sampler sampler = ts_sampler_of(distribution);
    return TS_MAX(-sampler.least, sampler.most);
}

static float highest(const trispawn_curve *curve) {
    float factor = curve->count ? 0 : 1;
    for (uint32_t i = 0; i < curve->count; i++)
        factor = TS_MAX(factor, curve->points[i]);
    return factor;
}

double ts_top_pace(const trispawn_spawn_desc *scene) {
    const trispawn_curve *curve = &scene->path_over_life;
    double pace = 1;
    for (uint32_t i = 1; i < curve->count; i++)
        pace = TS_MAX(pace,
                      fabs((double)curve->points[i] - curve->points[i - 1]) * (curve->count - 1));
    return pace;
}

double ts_fastest(const trispawn_spawn_desc *scene, double frames) {
    bool born = scene->birth.kind != TRISPAWN_DISTRIBUTION_NONE;
    bool lives = scene->life.kind != TRISPAWN_DISTRIBUTION_NONE;
    double age = lives ? largest(&scene->life) : frames + (born ? largest(&scene->birth) : 0);
    age *= highest(&scene->path_over_life);
    double gravity = fabsf(scene->gravity[0]) + fabsf(scene->gravity[1]);
    double falling = scene->drag > 0 ? TS_MIN(age, 1 / scene->drag) : age;
    double swaying = scene->sway != 0 ? 13 * fabsf(scene->sway) / scene->sway_period : 0;
    double own = largest(&scene->speed) + gravity * falling + swaying;
    return ts_top_pace(scene) *
           (ts_flows(scene) ? 1.5 * TS_FLOW_GAIN * own + flow_speed(scene) : own);
}

void ts_widen_bounds(const trispawn_spawn_desc *scene, double frames, ts_spawn_bounds *bounds) {
    float factor = highest(&scene->radius_over_life);
    if (scene->radius_over_life.count || scene->streak > 0)
        bounds->radius.hi = ts_clamp_position((double)bounds->radius.hi * factor +
                                              ts_fastest(scene, frames) * scene->streak / 1.5);
    bounds->x.lo -= 2 * fabsf(scene->sway);
    bounds->x.hi += 2 * fabsf(scene->sway);
    if (ts_travels(scene) || ts_flows(scene)) {
        float far = scene->wrap ? TRISPAWN_MAX_SIDE : (float)TS_FARTHEST;
        bounds->x = bounds->y = (ts_interval){-far, far};
    }
}
