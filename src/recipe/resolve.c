/* From settings to requests. */
#include "recipe/recipe.h"

static void measure_args(float *args, const ts_value *value, uint32_t width, uint32_t height) {
    for (int i = 0; i < TS_MAX_ARGS; i++)
        args[i] = ts_measure(value->args[i], width, height);
}

trispawn_distribution ts_distribution_of(const ts_value *value, uint32_t width, uint32_t height) {
    trispawn_distribution distribution = {(trispawn_distribution_kind)value->kind, {0}};
    measure_args(distribution.args, value, width, height);
    return distribution;
}

static void apply_to_scene(trispawn_spawn_desc *scene, ts_option_id id, const ts_setting *setting) {
    const ts_value *value = &setting->value;
    uint64_t *const integers[TS_OPTIONS] = {[TS_OPTION_COUNT] = &scene->count,
                                            [TS_OPTION_FIRST] = &scene->first,
                                            [TS_OPTION_SEED] = &scene->seed,
                                            [TS_OPTION_SCENE] = &scene->scene};
    trispawn_distribution *const distributions[TS_OPTIONS] = {
        [TS_OPTION_X] = &scene->x,
        [TS_OPTION_Y] = &scene->y,
        [TS_OPTION_RADIUS] = &scene->radius,
        [TS_OPTION_ANGLE] = &scene->angle,
        [TS_OPTION_VELOCITY] = &scene->velocity,
        [TS_OPTION_OPACITY] = &scene->opacity};
    trispawn_channel_range *const channels[TS_OPTIONS] = {[TS_OPTION_RED] = &scene->red,
                                                          [TS_OPTION_GREEN] = &scene->green,
                                                          [TS_OPTION_BLUE] = &scene->blue};
    if (integers[id]) {
        *integers[id] = value->integers[0];
    } else if (distributions[id]) {
        *distributions[id] = ts_distribution_of(value, scene->width, scene->height);
    } else if (channels[id]) {
        channels[id]->lo = (uint8_t)value->integers[0];
        channels[id]->hi = (uint8_t)value->integers[1];
    } else if (id == TS_OPTION_SIZE) {
        scene->width = (uint32_t)value->integers[0];
        scene->height = (uint32_t)value->integers[1];
    } else if (id == TS_OPTION_GENERATOR) {
        scene->generator = (trispawn_generator)value->kind;
    } else if (id == TS_OPTION_EMIT) {
        scene->emitter.kind = (trispawn_emitter_kind)value->kind;
        scene->emitter.picture = setting->picture;
        measure_args(scene->emitter.args, value, scene->width, scene->height);
    } else if (id == TS_OPTION_COLOR) {
        scene->coloring.kind = (trispawn_coloring_kind)value->kind;
        scene->coloring.along = value->along;
        scene->coloring.stop_count = value->stop_count;
        scene->coloring.stops = value->stops;
        scene->coloring.picture = setting->picture;
    }
}

static void apply_to_draw(ts_requests *requests, ts_option_id id, const ts_setting *setting) {
    trispawn_draw_desc *draw = &requests->draw;
    const ts_value *value = &setting->value;
    float number = ts_measure(value->args[0], requests->scene.width, requests->scene.height);
    switch (id) {
    case TS_OPTION_BACKGROUND:
        draw->background = (trispawn_background)value->kind;
        draw->background_color = value->kind == TRISPAWN_BACKGROUND_COLOR ? value->stops[0] : 0;
        draw->background_picture = setting->picture;
        break;
    case TS_OPTION_RULE:
        draw->rule = (trispawn_rule)value->kind;
        break;
    case TS_OPTION_OUTLINE:
        draw->outline_color = value->stops[0];
        draw->outline_width = 1;
        break;
    case TS_OPTION_OUTLINE_WIDTH:
        draw->outline_width = draw->outline_width > 0 ? number : 0;
        break;
    case TS_OPTION_TIME:
        draw->time = number;
        break;
    case TS_OPTION_SCALE:
        draw->scale = number;
        break;
    case TS_OPTION_WRAP:
        draw->wrap = (uint32_t)value->kind;
        break;
    default:
        break;
    }
}

/* The options' order matters: the size comes before any percentage, an outline before its width. */
ts_requests ts_requests_of(const trispawn_recipe *recipe) {
    ts_requests requests = {TRISPAWN_SPAWN_DESC_INIT, TRISPAWN_DRAW_DESC_INIT};
    for (ts_option_id id = 0; id < TS_OPTIONS; id++) {
        if (!recipe->settings[id])
            continue;
        if (ts_options[id].row.stages & TRISPAWN_STAGE_SPAWN)
            apply_to_scene(&requests.scene, id, recipe->settings[id]);
        else
            apply_to_draw(&requests, id, recipe->settings[id]);
    }
    return requests;
}
