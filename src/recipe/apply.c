/* From a setting to its field of a request. */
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

#pragma GCC diagnostic ignored "-Wunused-parameter"

void ts_apply_integer(void *field, const ts_setting *setting, ts_requests *requests) {
    *(uint64_t *)field = setting->value.integers[0];
}

/* requests_of moves the cutoff on by `first`. */
void ts_apply_count(void *field, const ts_setting *setting, ts_requests *requests) {
    *(uint64_t *)field = setting->value.integers[setting->value.later];
    if (setting->value.later)
        memcpy(requests->scene.cutoff, setting->value.integers, sizeof requests->scene.cutoff);
}

void ts_apply_size(void *field, const ts_setting *setting, ts_requests *requests) {
    requests->scene.width = (uint32_t)setting->value.integers[0];
    requests->scene.height = (uint32_t)setting->value.integers[1];
}

/* The field is an enum, or a switch of 32 bits. */
void ts_apply_choice(void *field, const ts_setting *setting, ts_requests *requests) {
    *(uint32_t *)field = (uint32_t)setting->value.kind;
}

void ts_apply_number(void *field, const ts_setting *setting, ts_requests *requests) {
    *(float *)field =
        ts_measure(setting->value.args[0], requests->scene.width, requests->scene.height);
}

void ts_apply_distribution(void *field, const ts_setting *setting, ts_requests *requests) {
    *(trispawn_distribution *)field =
        ts_distribution_of(&setting->value, requests->scene.width, requests->scene.height);
}

void ts_apply_emitter(void *field, const ts_setting *setting, ts_requests *requests) {
    trispawn_emitter *emitter = field;
    emitter->kind = (trispawn_emitter_kind)setting->value.kind;
    emitter->picture = setting->picture;
    measure_args(emitter->args, &setting->value, requests->scene.width, requests->scene.height);
}

void ts_apply_channel(void *field, const ts_setting *setting, ts_requests *requests) {
    const uint64_t *ends = setting->value.integers;
    *(trispawn_channel_range *)field = (trispawn_channel_range){(uint8_t)ends[0], (uint8_t)ends[1]};
}

void ts_apply_coloring(void *field, const ts_setting *setting, ts_requests *requests) {
    const ts_value *value = &setting->value;
    *(trispawn_coloring *)field =
        (trispawn_coloring){(trispawn_coloring_kind)value->kind, value->along, value->stop_count,
                            value->stops, setting->picture};
    requests->scene.sample_side = value->integers[0];
}

void ts_apply_background(void *field, const ts_setting *setting, ts_requests *requests) {
    const ts_value *value = &setting->value;
    requests->draw.background = (trispawn_background)value->kind;
    requests->draw.background_color =
        value->kind == TRISPAWN_BACKGROUND_COLOR ? value->stops[0] : 0;
    requests->draw.background_picture = setting->picture;
    if (value->kind == TRISPAWN_BACKGROUND_PALETTE)
        requests->draw.background_colors = (trispawn_coloring){
            value->coloring, TRISPAWN_ALONG_CHANCE, value->stop_count, value->stops, NULL};
    if (value->kind >= TRISPAWN_BACKGROUND_PALETTE) {
        requests->draw.seed = requests->scene.seed;
        requests->draw.scene = requests->scene.scene;
    }
}

void ts_apply_outline(void *field, const ts_setting *setting, ts_requests *requests) {
    requests->draw.outline_color = setting->value.stops[0];
    requests->draw.outline_width = 1;
}

void ts_apply_outline_width(void *field, const ts_setting *setting, ts_requests *requests) {
    if (requests->draw.outline_width > 0)
        ts_apply_number(field, setting, requests);
}

void ts_apply_word(void *field, const ts_setting *setting, ts_requests *requests) {
    *(uint32_t *)field = (uint32_t)setting->value.integers[0];
}

/* The field is two floats in a row. */
void ts_apply_pair(void *field, const ts_setting *setting, ts_requests *requests) {
    float args[TS_MAX_ARGS];
    measure_args(args, &setting->value, requests->scene.width, requests->scene.height);
    memcpy(field, args, 2 * sizeof *args);
}

void ts_apply_direction(void *field, const ts_setting *setting, ts_requests *requests) {
    ts_apply_distribution(field, setting, requests);
    ts_apply_word(&requests->scene.outward, setting, requests);
}

void ts_apply_curve(void *field, const ts_setting *setting, ts_requests *requests) {
    *(trispawn_curve *)field = setting->value.curve;
}

void ts_apply_time(void *field, const ts_setting *setting, ts_requests *requests) {
    bool split = requests->version > 1;
    requests->draw.epoch = split ? setting->value.whole : 0;
    requests->draw.time = split ? (float)setting->value.fraction : setting->value.args[0].value;
}

void ts_apply_shapes(void *field, const ts_setting *setting, ts_requests *requests) {
    requests->scene.shape_count = (uint32_t)setting->value.integers[0];
    memcpy(field, setting->value.shapes, sizeof setting->value.shapes);
}

void ts_apply_mesh(void *field, const ts_setting *setting, ts_requests *requests) {
    const ts_number *args = setting->value.args;
    trispawn_mesh mesh = {(uint32_t)args[0].value, (uint32_t)args[1].value,
                          ts_measure(args[2], 0, 0)};
    uint64_t count = 2 * (uint64_t)mesh.columns * mesh.rows;
    *(trispawn_mesh *)field = mesh;
    requests->scene.count = count - TS_MIN(requests->scene.first, count);
    if (requests->draw.blend == TRISPAWN_BLEND_OVER && requests->draw.rule < TRISPAWN_RULE_CIMG)
        requests->draw.blend = TRISPAWN_BLEND_MESH;
}

void ts_apply_fill(void *field, const ts_setting *setting, ts_requests *requests) {
    ts_apply_choice(field, setting, requests);
    requests->draw.fill_picture = setting->picture;
}
