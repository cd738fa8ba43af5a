/* From a recipe to the requests that it stands for. */
#include <math.h>

#include "core/picture.h"
#include "recipe/recipe.h"
#include "spawn/motion.h"
#include "spawn/spawn.h"

static const ts_requests DEFAULTS = {TRISPAWN_SPAWN_DESC_INIT, TRISPAWN_DRAW_DESC_INIT, 1};

static ts_requests requests_of(const trispawn_recipe *recipe, uint32_t index) {
    ts_requests requests = DEFAULTS;
    requests.version = trispawn_recipe_version(recipe);
    for (ts_option_id id = 0; id < TS_OPTIONS; id++) {
        const ts_setting *setting = ts_setting_in(recipe, index, id);
        if (setting && ts_options[id].apply)
            ts_options[id].apply((char *)&requests + ts_options[id].field, setting, &requests);
    }
    for (int end = 0; end < 2 && requests.scene.cutoff[1]; end++)
        requests.scene.cutoff[end] +=
            TS_MIN(requests.scene.first, UINT64_MAX - requests.scene.count);
    requests.scene.layer = index ? recipe->sheets[index].name : NULL;
    requests.scene.wrap =
        requests.draw.wrap && (ts_travels(&requests.scene) || requests.scene.mesh.columns);
    return requests;
}

/* Reports a file that a loaded recipe names in vain, if one of `stages` needs it. */
static trispawn_status check_files(trispawn_context *context, const trispawn_recipe *recipe,
                                   uint32_t index, uint32_t stages) {
    for (ts_option_id id = 0; id < TS_OPTIONS; id++) {
        const ts_setting *setting = ts_setting_in(recipe, index, id);
        if (setting && setting->problem &&
            (id == TS_OPTION_CSV || ts_options[id].row.stages & stages))
            return ts_fail(context, TRISPAWN_ERROR_FILE, "%s", setting->problem);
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

/* A program of an earlier release has shorter structs, and must not be given half a scene. */
static trispawn_status check_room(trispawn_context *context, const void *given, const void *made,
                                  const void *defaults) {
    size_t room = *(const size_t *)given, size = *(const size_t *)made;
    if (memcmp((const char *)made + room, (const char *)defaults + room, size - room) == 0)
        return TRISPAWN_OK;
    return ts_invalid(context, "the recipe has options that are newer than the header which this "
                               "program was built with");
}

static trispawn_status resolve_sheet(trispawn_context *context, const trispawn_recipe *recipe,
                                     uint32_t index, trispawn_spawn_desc *scene,
                                     trispawn_draw_desc *draw, trispawn_frame *frame) {
    const ts_setting *csv = recipe->sheets[0].settings[TS_OPTION_CSV];
    if (scene && csv)
        return ts_invalid(context, "the recipe spawns nothing: 'trispawn draw' made it from '%s'",
                          csv->text);
    uint32_t stages =
        (scene ? TRISPAWN_STAGE_SPAWN : 0) | (draw || frame ? TRISPAWN_STAGE_DRAW : 0);
    TS_TRY(check_files(context, recipe, index, stages));
    ts_requests requests = requests_of(recipe, index), own = DEFAULTS;
    trispawn_frame own_frame = TRISPAWN_FRAME_INIT;
    if (draw) {
        TS_TRY(ts_read_struct(context, &own.draw, draw, "draw"));
        TS_TRY(check_room(context, draw, &requests.draw, &DEFAULTS.draw));
    }
    if (scene) {
        TS_TRY(ts_read_struct(context, &own.scene, scene, "scene"));
        TS_TRY(check_room(context, scene, &requests.scene, &DEFAULTS.scene));
        trispawn_status status = check_mesh(context, &recipe->sheets[index]);
        if (status == TRISPAWN_OK)
            status = ts_read_spawn_desc(context, &own.scene, &requests.scene);
        if (status != TRISPAWN_OK)
            return index ? ts_fail(context, status, "layer %s: %s", requests.scene.layer,
                                   context->error)
                         : status;
    }
    if (frame) {
        TS_TRY(ts_read_struct(context, &own_frame, frame, "frame"));
        TS_TRY(size_frame(context, &requests, &own_frame));
        ts_write_struct(frame, &own_frame);
    }
    if (scene)
        ts_write_struct(scene, &requests.scene);
    if (draw)
        ts_write_struct(draw, &requests.draw);
    return TRISPAWN_OK;
}

static trispawn_status enter(trispawn_context *context, const trispawn_recipe *recipe) {
    TS_TRY(ts_enter(context));
    return recipe ? TRISPAWN_OK : ts_invalid(context, "recipe is NULL");
}

trispawn_status trispawn_recipe_resolve(trispawn_context *context, const trispawn_recipe *recipe,
                                        trispawn_spawn_desc *scene, trispawn_draw_desc *draw,
                                        trispawn_frame *frame) {
    TS_TRY(enter(context, recipe));
    if (scene && recipe->layers > 1)
        return ts_invalid(context, "the recipe has %u layers, which are not one scene",
                          recipe->layers);
    return resolve_sheet(context, recipe, recipe->layers == 1, scene, draw, frame);
}

uint32_t trispawn_recipe_layer_count(const trispawn_recipe *recipe) {
    return TS_MAX(recipe->layers, 1);
}

trispawn_status trispawn_recipe_resolve_layer(trispawn_context *context,
                                              const trispawn_recipe *recipe, uint32_t layer,
                                              trispawn_spawn_desc *scene,
                                              trispawn_draw_desc *draw) {
    TS_TRY(enter(context, recipe));
    if (layer >= trispawn_recipe_layer_count(recipe))
        return ts_invalid(context, "layer is %u, but the last is %u", layer,
                          trispawn_recipe_layer_count(recipe) - 1);
    return resolve_sheet(context, recipe, layer + (recipe->layers > 0), scene, draw, NULL);
}

trispawn_status trispawn_render_recipe(trispawn_context *context, const trispawn_recipe *recipe,
                                       double later, const trispawn_frame *frame) {
    ts_requests requests[TRISPAWN_MAX_LAYERS];
    trispawn_layer layers[TRISPAWN_MAX_LAYERS];
    TS_TRY(enter(context, recipe));
    uint32_t count = trispawn_recipe_layer_count(recipe);
    for (uint32_t i = 0; i < count; i++) {
        requests[i] = DEFAULTS;
        layers[i] = (trispawn_layer){
            .size = sizeof *layers, .scene = &requests[i].scene, .look = &requests[i].draw};
        TS_TRY(trispawn_recipe_resolve_layer(context, recipe, i, &requests[i].scene,
                                             &requests[i].draw));
    }
    if (!isfinite(later))
        return ts_invalid(context, "later is %g, but must be finite", later);
    trispawn_draw_desc picture = requests[0].draw;
    picture.epoch += floor(later);
    picture.time += (float)(later - floor(later));
    return trispawn_draw_layers(context, &picture, layers, count, frame);
}
