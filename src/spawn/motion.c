#include "spawn/motion.h"

static bool is_given(const trispawn_distribution *distribution) {
    return distribution->kind != TRISPAWN_DISTRIBUTION_NONE;
}

bool ts_travels(const trispawn_spawn_desc *desc) {
    return !ts_is_constant(&desc->speed, 0) || desc->gravity[0] != 0 || desc->gravity[1] != 0;
}

bool ts_flows(const trispawn_spawn_desc *desc) {
    return desc->turbulence.speed != 0 || desc->orbit != 0;
}

bool ts_moves(const trispawn_spawn_desc *desc) {
    return ts_motion_attributes(desc) || desc->loop || ts_flows(desc) || desc->path_over_life.count;
}

ts_attribute_set ts_motion_attributes(const trispawn_spawn_desc *desc) {
    return (ts_travels(desc) ? TS_HAS(vx) | TS_HAS(vy) : 0) |
           (is_given(&desc->birth) ? TS_HAS(birth) : 0) |
           (is_given(&desc->life) ? TS_HAS(life) : 0) | (desc->sway != 0 ? TS_HAS(phase) : 0) |
           (desc->streak != 0 ? TS_HAS(stretch) : 0);
}

static trispawn_status check_number(trispawn_context *context, const char *name, float value,
                                    float least) {
    if (value >= least && value <= TRISPAWN_MAX_MOTION)
        return TRISPAWN_OK;
    return ts_invalid(context, "%s is %g, but must be from %g to %g", name, value, least,
                      TRISPAWN_MAX_MOTION);
}

static trispawn_status check_values(trispawn_context *context, const char *name,
                                    const trispawn_distribution *distribution, float limit) {
    TS_TRY(ts_check_distribution(context, distribution, name));
    trispawn_sampler sampler = ts_sampler_of(distribution);
    if (sampler.least >= -limit && sampler.most <= limit)
        return TRISPAWN_OK;
    return ts_invalid(context, "%s reaches %g, past the limit of %g either way", name,
                      sampler.most > limit ? sampler.most : sampler.least, limit);
}

static trispawn_status check_curve(trispawn_context *context, const char *name,
                                   const trispawn_curve *curve) {
    if (curve->count > TRISPAWN_MAX_CURVE_POINTS)
        return ts_invalid(context, "%s has %u points, past the limit of %d", name, curve->count,
                          TRISPAWN_MAX_CURVE_POINTS);
    for (uint32_t i = 0; i < curve->count; i++)
        TS_TRY(check_number(context, name, curve->points[i], 0));
    return TRISPAWN_OK;
}

/* The first option that makes no sense without a life, or NULL. */
static const char *needs_life(const trispawn_spawn_desc *desc) {
    bool has_stops = desc->coloring.kind == TRISPAWN_COLORING_PALETTE ||
                     desc->coloring.kind == TRISPAWN_COLORING_RAMP;
    if (desc->radius_over_life.count)
        return "radius-over-life";
    if (desc->opacity_over_life.count)
        return "opacity-over-life";
    if (desc->path_over_life.count)
        return "path-over-life";
    if (desc->loop && desc->turbulence.speed != 0)
        return "a loop with turbulence";
    if (desc->loop && desc->orbit != 0 && desc->orbit_falloff != 0)
        return "a loop with an orbit's falloff";
    if (has_stops && desc->coloring.along == TRISPAWN_ALONG_AGE)
        return "a color along @age";
    return desc->loop && ts_travels(desc) ? "a loop of particles that travel" : NULL;
}

static trispawn_status check_life(trispawn_context *context, const trispawn_spawn_desc *desc) {
    if (!is_given(&desc->life))
        return needs_life(desc) ? ts_invalid(context, "%s needs a life: set life, as in --life 60",
                                             needs_life(desc))
                                : TRISPAWN_OK;
    TS_TRY(check_values(context, "life", &desc->life, TRISPAWN_MAX_MOTION));
    float longest = ts_sampler_of(&desc->life).most;
    if (longest <= 0)
        return ts_invalid(context, "life is at most %g, but must reach above 0", longest);
    if (desc->loop && longest > (double)desc->loop)
        return ts_invalid(context, "life reaches %g, but must not be longer than the loop, %u",
                          longest, desc->loop);
    return TRISPAWN_OK;
}

static trispawn_status check_flow(trispawn_context *context, const trispawn_spawn_desc *desc) {
    const trispawn_turbulence *eddies = &desc->turbulence;
    TS_TRY(check_number(context, "the speed of turbulence", eddies->speed, 0));
    if (eddies->speed != 0)
        TS_TRY(check_number(context, "the size of turbulence", eddies->size, 1e-3f));
    if (eddies->speed != 0 && eddies->period != 0)
        TS_TRY(check_number(context, "the period of turbulence", eddies->period, 1e-3f));
    TS_TRY(check_number(context, "orbit", desc->orbit, -TRISPAWN_MAX_MOTION));
    if (desc->orbit_falloff != 0)
        TS_TRY(check_number(context, "the falloff of orbit", desc->orbit_falloff, 1e-3f));
    return check_curve(context, "path-over-life", &desc->path_over_life);
}

trispawn_status ts_check_motion(trispawn_context *context, const trispawn_spawn_desc *desc) {
    const float most = TRISPAWN_MAX_MOTION;
    TS_TRY(check_values(context, "speed", &desc->speed, most));
    TS_TRY(check_values(context, "direction", &desc->direction, most / 1000));
    if (is_given(&desc->birth))
        TS_TRY(check_values(context, "birth", &desc->birth, most));
    TS_TRY(check_number(context, "gravity", desc->gravity[0], -most));
    TS_TRY(check_number(context, "gravity", desc->gravity[1], -most));
    TS_TRY(check_number(context, "drag", desc->drag, 0));
    TS_TRY(check_number(context, "sway", desc->sway, -most));
    if (desc->sway != 0)
        TS_TRY(check_number(context, "the period of sway", desc->sway_period, 1e-3f));
    TS_TRY(check_number(context, "streak", desc->streak, 0));
    TS_TRY(check_curve(context, "radius-over-life", &desc->radius_over_life));
    TS_TRY(check_curve(context, "opacity-over-life", &desc->opacity_over_life));
    TS_TRY(check_flow(context, desc));
    if (desc->burst == 0)
        return ts_invalid(context, "burst is 0, but must be 1 or more");
    if (desc->outward > 1 || desc->wrap > 1)
        return ts_invalid(context, "%s must be 0 or 1", desc->wrap > 1 ? "wrap" : "outward");
    return check_life(context, desc);
}

static trispawn_sampler sampler_or(const trispawn_distribution *distribution, float otherwise) {
    trispawn_sampler constant = {.base = otherwise, .least = otherwise, .most = otherwise};
    return is_given(distribution) ? ts_sampler_of(distribution) : constant;
}

double ts_last_death(const trispawn_spawn_desc *desc) {
    return (double)sampler_or(&desc->birth, 0).most + sampler_or(&desc->life, -INFINITY).most;
}

trispawn_point ts_centre_of(const trispawn_spawn_desc *desc) {
    const float *args = desc->emitter.args;
    if (desc->emitter.kind == TRISPAWN_EMITTER_DISC || desc->emitter.kind == TRISPAWN_EMITTER_RING)
        return (trispawn_point){args[0], args[1]};
    if (desc->emitter.kind == TRISPAWN_EMITTER_LINE)
        return (trispawn_point){trispawn_fma(0.5f, args[2] - args[0], args[0]),
                                trispawn_fma(0.5f, args[3] - args[1], args[1])};
    return (trispawn_point){(float)desc->width / 2, (float)desc->height / 2};
}

void ts_set_motion(trispawn_spawner *spawner, const trispawn_spawn_desc *desc) {
    const trispawn_distribution turn = trispawn_uniform(0, 360);
    trispawn_extra *extra = &spawner->extra;
    extra->samplers[TRISPAWN_EXTRA_SPEED] = ts_sampler_of(&desc->speed);
    extra->samplers[TRISPAWN_EXTRA_DIRECTION] = ts_sampler_of(&desc->direction);
    extra->samplers[TRISPAWN_EXTRA_BIRTH] = sampler_or(&desc->birth, 0);
    extra->samplers[TRISPAWN_EXTRA_LIFE] = sampler_or(&desc->life, INFINITY);
    extra->samplers[TRISPAWN_EXTRA_PHASE] = ts_sampler_of(&turn);
    extra->centre = ts_centre_of(desc);
    extra->outward = desc->outward;
    extra->burst = desc->burst;
}
