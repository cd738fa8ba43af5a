/* From a recipe to the requests that it stands for. */
#include <math.h>

#include "core/picture.h"
#include "recipe/recipe.h"
#include "spawn/motion.h"
#include "spawn/spawn.h"

enum { BOTH_STAGES = TRISPAWN_STAGE_SPAWN | TRISPAWN_STAGE_DRAW };

/* Whole loops are dropped before the fraction is added, so that every loop has the same times. */
static double time_of(const trispawn_recipe *recipe, uint32_t loop, double offset) {
    const ts_setting *setting = recipe->sheets[0].settings[TS_OPTION_TIME];
    const ts_value *time = setting ? &setting->value : &(ts_value){0};
    if (!loop || fabs(time->time + offset) > TRISPAWN_MAX_TIME)
        return time->time + offset;
    double whole = fmod(time->whole + floor(offset), loop);
    return (whole < 0 ? whole + loop : whole) + (time->fraction + (offset - floor(offset)));
}

static void apply_sheet(const trispawn_recipe *recipe, uint32_t index, double offset,
                        ts_requests *requests) {
    static const ts_requests DEFAULTS = {TRISPAWN_SPAWN_DESC_INIT, TRISPAWN_DRAW_DESC_INIT, 1};
    memcpy(requests, &DEFAULTS, sizeof DEFAULTS);
    trispawn_spawn_desc *scene = &requests->scene;
    scene->layer = index ? recipe->sheets[index].name : NULL;
    for (ts_option_id id = 0; id < TS_OPTIONS; id++) {
        const ts_setting *setting = ts_setting_in(recipe, index, id);
        if (setting && ts_options[id].apply)
            ts_options[id].apply((char *)requests + ts_options[id].field, setting, requests);
    }
    ts_apply_density(ts_setting_in(recipe, index, TS_OPTION_COUNT), requests);
    scene->wrap = requests->draw.wrap;
    requests->draw.time = time_of(recipe, scene->loop, offset);
}

/* Reports a file that a loaded recipe names in vain, if one of `stages` needs it. */
static trispawn_status check_files(trispawn_context *context, const trispawn_recipe *recipe,
                                   uint32_t index, uint32_t stages) {
    for (ts_option_id id = 0; id < TS_OPTIONS; id++) {
        const ts_setting *setting = ts_setting_in(recipe, index, id);
        if (setting && setting->file && *setting->file->problem &&
            (id == TS_OPTION_CSV || ts_options[id].row.stages & stages))
            return ts_fail(context, TRISPAWN_ERROR_FILE, "%s", setting->file->problem);
    }
    return TRISPAWN_OK;
}

static trispawn_status size_frame(trispawn_context *context, const ts_requests *requests,
                                  trispawn_frame *frame) {
    const trispawn_draw_desc *draw = &requests->draw;
    double width = round(requests->scene.width * (double)draw->scale);
    double height = round(requests->scene.height * (double)draw->scale);
    if (TS_MIN(width, height) < 1 || TS_MAX(width, height) > TRISPAWN_MAX_SIDE)
        return ts_invalid(context,
                          "scale makes the picture %.0fx%.0f, but a side must be from 1 to the "
                          "limit of %d px",
                          width, height, TRISPAWN_MAX_SIDE);
    bool see_through = draw->background == TRISPAWN_BACKGROUND_TRANSPARENT ||
                       (draw->background_picture && !draw->background_picture->opaque);
    frame->width = (uint32_t)width;
    frame->height = (uint32_t)height;
    frame->channels = see_through && draw->rule != TRISPAWN_RULE_IDS ? 4 : 3;
    return TRISPAWN_OK;
}

/* A mesh resets these options, but they may be set after it. */
static trispawn_status check_mesh(trispawn_context *context, const ts_sheet *sheet) {
    for (ts_option_id id = 0; sheet->settings[TS_OPTION_MESH] && id < TS_OPTIONS; id++)
        if (sheet->settings[id] && ts_find_choice(ts_options[id].row.name, TS_SET_BY_MESH) >= 0)
            return ts_invalid(context,
                              "mesh and %s cannot be used together: a mesh sets every corner",
                              ts_options[id].row.name);
    return TRISPAWN_OK;
}

static trispawn_status resolve_sheet(trispawn_context *context, const trispawn_recipe *recipe,
                                     uint32_t index, uint32_t stages, double offset,
                                     ts_requests *requests) {
    TS_TRY(check_files(context, recipe, index, stages));
    apply_sheet(recipe, index, offset, requests);
    /* A table's scene is checked beside its columns. */
    if (!(stages & TRISPAWN_STAGE_SPAWN) || recipe->sheets[0].settings[TS_OPTION_CSV])
        return TRISPAWN_OK;
    trispawn_status status = check_mesh(context, &recipe->sheets[index]);
    if (status == TRISPAWN_OK)
        status = ts_read_spawn_desc(context, &(trispawn_spawn_desc){0}, &requests->scene);
    if (status != TRISPAWN_OK && index)
        ts_set_error(context, "layer %s: %s", requests->scene.layer, context->error);
    return status;
}

static trispawn_status enter(trispawn_context *context, const trispawn_recipe *recipe,
                             bool wants_scene) {
    TS_TRY(ts_enter(context));
    if (!recipe)
        return ts_invalid(context, "recipe is NULL");
    const ts_setting *csv = recipe->sheets[0].settings[TS_OPTION_CSV];
    if (wants_scene && recipe->rows)
        return ts_invalid(context, "the recipe spawns nothing: it carries fitted shapes");
    if (wants_scene && csv)
        return ts_invalid(context, "the recipe spawns nothing: 'trispawn draw' made it from '%s'",
                          csv->text);
    return TRISPAWN_OK;
}

static trispawn_status give_sheet(trispawn_context *context, const trispawn_recipe *recipe,
                                  uint32_t index, trispawn_spawn_desc *scene,
                                  trispawn_draw_desc *draw, trispawn_frame *frame) {
    ts_requests own = {TRISPAWN_SPAWN_DESC_INIT, TRISPAWN_DRAW_DESC_INIT, 1};
    trispawn_frame own_frame = TRISPAWN_FRAME_INIT;
    TS_TRY(scene ? ts_read_struct(context, &own.scene, scene, "scene") : TRISPAWN_OK);
    TS_TRY(draw ? ts_read_struct(context, &own.draw, draw, "draw") : TRISPAWN_OK);
    TS_TRY(frame ? ts_read_struct(context, &own_frame, frame, "frame") : TRISPAWN_OK);
    uint32_t stages =
        (scene ? TRISPAWN_STAGE_SPAWN : 0) | (draw || frame ? TRISPAWN_STAGE_DRAW : 0);
    TS_TRY(resolve_sheet(context, recipe, index, stages, 0, &own));
    TS_TRY(frame ? size_frame(context, &own, frame) : TRISPAWN_OK);
    if (scene)
        *scene = own.scene;
    if (draw)
        *draw = own.draw;
    return TRISPAWN_OK;
}

trispawn_status trispawn_recipe_resolve(trispawn_context *context, const trispawn_recipe *recipe,
                                        trispawn_spawn_desc *scene, trispawn_draw_desc *draw,
                                        trispawn_frame *frame) {
    TS_TRY(enter(context, recipe, scene));
    if (scene && recipe->layers > 1)
        return ts_invalid(context, "the recipe has %u layers, which are not one scene",
                          recipe->layers);
    return give_sheet(context, recipe, recipe->layers == 1, scene, draw, frame);
}

uint32_t trispawn_recipe_layer_count(const trispawn_recipe *recipe) {
    return TS_MAX(recipe->layers, 1);
}

trispawn_status trispawn_recipe_resolve_layer(trispawn_context *context,
                                              const trispawn_recipe *recipe, uint32_t layer,
                                              trispawn_spawn_desc *scene,
                                              trispawn_draw_desc *draw) {
    TS_TRY(enter(context, recipe, scene));
    if (layer >= trispawn_recipe_layer_count(recipe))
        return ts_invalid(context, "layer is %u, but the last is %u", layer,
                          trispawn_recipe_layer_count(recipe) - 1);
    return give_sheet(context, recipe, layer + (recipe->layers > 0), scene, draw, NULL);
}

trispawn_status trispawn_recipe_requests(trispawn_context *context, const trispawn_recipe *recipe,
                                         uint32_t stages, double offset,
                                         trispawn_requests *requests, size_t size) {
    TS_TRY(enter(context, recipe, false));
    if (!requests || size != sizeof *requests)
        return ts_invalid(context, "requests must be a trispawn_requests of %zu bytes",
                          sizeof *requests);
    if (!isfinite(offset))
        return ts_invalid(context, "offset is %g, but must be finite", offset);
    ts_setting *const *settings = recipe->sheets[0].settings;
    bool stands = settings[TS_OPTION_CSV] && settings[TS_OPTION_TIME] &&
                  settings[TS_OPTION_TIME]->value.kind == TS_NO_TIME;
    ts_requests own;
    requests->duration = 0;
    requests->layer_count = trispawn_recipe_layer_count(recipe);
    for (uint32_t i = 0; i < requests->layer_count; i++) {
        TS_TRY(resolve_sheet(context, recipe, i + (recipe->layers > 0), stages, offset, &own));
        requests->duration =
            fmax(requests->duration,
                 own.scene.loop ? own.scene.loop : ts_last_death(&own.scene) - own.draw.time);
        memcpy(&requests->scenes[i], &own.scene, sizeof own.scene);
        memcpy(&requests->looks[i], &own.draw, sizeof own.draw);
        requests->layers[i] = (trispawn_layer){.size = sizeof(trispawn_layer),
                                               .scene = stands ? NULL : &requests->scenes[i],
                                               .look = &requests->looks[i]};
    }
    requests->particles = (trispawn_particles)TRISPAWN_PARTICLES_INIT;
    TS_TRY(recipe->rows ? ts_use_rows(context, recipe, requests) : TRISPAWN_OK);
    requests->draw = requests->looks[0];
    requests->frame = (trispawn_frame)TRISPAWN_FRAME_INIT;
    return stages & TRISPAWN_STAGE_DRAW ? size_frame(context, &own, &requests->frame) : TRISPAWN_OK;
}

trispawn_status trispawn_render_recipe(trispawn_context *context, const trispawn_recipe *recipe,
                                       double offset, const trispawn_frame *frame) {
    trispawn_requests all;
    bool draws_rows = recipe && recipe->rows && (!frame || frame->count == 1);
    TS_TRY(enter(context, recipe, !draws_rows));
    TS_TRY(trispawn_recipe_requests(context, recipe, BOTH_STAGES, offset, &all, sizeof all));
    return trispawn_draw_layers(context, &all.draw, all.layers, all.layer_count, frame);
}
