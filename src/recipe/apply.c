/* From a setting to its field of a request. */
#include <math.h>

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

/* ts_apply_density moves the cutoff on by `first`. */
void ts_apply_count(void *field, const ts_setting *setting, ts_requests *requests) {
    *(uint64_t *)field = setting->value.integers[1];
    if (setting->value.integers[0] < setting->value.integers[1])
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
    emitter->picture = ts_picture_of(setting);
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
                            value->stops, ts_picture_of(setting)};
    requests->scene.sample_side = value->integers[0];
}

void ts_apply_background(void *field, const ts_setting *setting, ts_requests *requests) {
    const ts_value *value = &setting->value;
    requests->draw.background = (trispawn_background)value->kind;
    requests->draw.background_color =
        value->kind == TRISPAWN_BACKGROUND_COLOR ? value->stops[0] : 0;
    requests->draw.background_picture = ts_picture_of(setting);
    requests->draw.background_set = ts_set_of(setting);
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

void ts_apply_triple(void *field, const ts_setting *setting, ts_requests *requests) {
    ts_apply_pair(field, setting, requests);
    ((float *)field)[2] = setting->value.args[2].value;
}

void ts_apply_direction(void *field, const ts_setting *setting, ts_requests *requests) {
    ts_apply_distribution(field, setting, requests);
    ts_apply_word(&requests->scene.outward, setting, requests);
}

void ts_apply_curve(void *field, const ts_setting *setting, ts_requests *requests) {
    *(trispawn_curve *)field = setting->value.curve;
}

void ts_apply_scaling(void *field, const ts_setting *setting, ts_requests *requests) {
    requests->scene.scaling = requests->draw.scaling = (trispawn_scaling)setting->value.kind;
}

void ts_apply_shapes(void *field, const ts_setting *setting, ts_requests *requests) {
    requests->scene.shape_count = (uint32_t)setting->value.integers[0];
    memcpy(field, setting->value.shapes, sizeof setting->value.shapes);
}

static uint32_t whole_cells(double cells) {
    return (uint32_t)fmin(fmax(round(cells), 1), TRISPAWN_MAX_GRID);
}

/* ts_apply_density sets the count. */
void ts_apply_mesh(void *field, const ts_setting *setting, ts_requests *requests) {
    const uint32_t sides[] = {requests->scene.width, requests->scene.height};
    const ts_number *args = setting->value.args;
    uint32_t cells[2];
    for (int axis = 0; axis < 2; axis++) {
        double given = ts_measure(args[axis], sides[0], sides[1]);
        cells[axis] = whole_cells(args[axis].percent_of ? sides[axis] / given : given);
    }
    *(trispawn_mesh *)field = (trispawn_mesh){cells[0], cells[1], ts_measure(args[2], 0, 0)};
    if (requests->draw.blend == TRISPAWN_BLEND_OVER && requests->draw.rule < TRISPAWN_RULE_CIMG)
        requests->draw.blend = TRISPAWN_BLEND_MESH;
}

void ts_apply_fill(void *field, const ts_setting *setting, ts_requests *requests) {
    ts_apply_choice(field, setting, requests);
    const trispawn_spawn_desc *scene = &requests->scene;
    trispawn_draw_desc *look = &requests->draw;
    look->fill_picture = ts_picture_of(setting);
    look->fill_set = ts_set_of(setting);
    if (setting->file)
        look->fill_name = scene->layer ? scene->layer : setting->file->stem;
    if (look->fill_set) {
        look->seed = scene->seed;
        look->scene = scene->scene;
        look->first = scene->first;
        look->layer = scene->layer;
    }
}

/* It stays a whole number of `units`, if it was one. */
static void scale_count(uint64_t *count, double factor, uint64_t unit) {
    if (factor == 1 || *count == 0)
        return;
    unit = *count % unit ? 1 : unit;
    double scaled = fmax(round((double)*count * factor / (double)unit), 1) * (double)unit;
    *count = scaled < 0x1p64 ? (uint64_t)scaled : UINT64_MAX;
}

static void scale_mesh(trispawn_spawn_desc *scene, double density) {
    trispawn_mesh *mesh = &scene->mesh, given = *mesh;
    mesh->columns = whole_cells(given.columns * sqrt(density));
    mesh->rows = whole_cells(given.rows * sqrt(density));
    uint64_t count = 2 * (uint64_t)mesh->columns * mesh->rows;
    if (density != 1) /* the same share of the rows is skipped */
        scene->first =
            2 * (uint64_t)mesh->columns *
            (uint64_t)round(fmin((double)scene->first / 2 / given.columns / given.rows, 1) *
                            mesh->rows);
    scene->count = count - TS_MIN(scene->first, count);
}

/* A grid keeps its rows, and gets more columns. */
void ts_apply_density(const ts_setting *count, ts_requests *requests) {
    trispawn_spawn_desc *scene = &requests->scene;
    const ts_number *meant = count && count->value.args[0].value > 0 ? count->value.args : NULL;
    bool grid = scene->emitter.kind == TRISPAWN_EMITTER_GRID;
    double wide = (double)scene->width / scene->height, factor = requests->density;
    if (meant)
        factor *= fmax((grid ? wide : fmax(wide, 1 / wide)) * meant[1].value / meant[0].value, 1);
    if (grid && factor != 1 && scene->emitter.args[0] >= 1) {
        float columns = (float)whole_cells(scene->emitter.args[0] * factor);
        factor = (double)columns / scene->emitter.args[0];
        scene->emitter.args[0] = columns;
        scale_count(&scene->first, factor, scene->burst);
    }
    scale_count(&scene->count, factor, scene->burst);
    for (int end = 0; end < 2 && scene->cutoff[1]; end++) {
        scale_count(&scene->cutoff[end], factor, scene->burst);
        scene->cutoff[end] += TS_MIN(scene->first, UINT64_MAX - scene->count);
    }
    if (scene->mesh.columns)
        scale_mesh(scene, requests->density);
}
