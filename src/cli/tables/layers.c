/* From a table's rows to layers that can be drawn. Options give what the columns do not. */
#include <inttypes.h>
#include <math.h>

#include "cli/tables/table.h"

trispawn_particles cli_slice_of(const trispawn_particles *particles, uint64_t first,
                                uint64_t count) {
    trispawn_particles slice = *particles;
    for (size_t i = 0; trispawn_attribute_at(i); i++) {
        float **array = trispawn_array_of(&slice, trispawn_attribute_at(i));
        *array = *array ? *array + first : NULL;
    }
    slice.color = slice.color ? slice.color + first * slice.color_pitch : NULL;
    slice.count = count;
    return slice;
}

/* Gives the first row that is out of order, or else the count. */
static uint64_t cut(cli_table *table, uint32_t layers) {
    uint64_t end = 0;
    table->layer_count = layers;
    for (uint32_t layer = 0; layer < layers; layer++) {
        uint64_t first = end;
        while (end < table->all.count && (layers == 1 || table->layer_column[end] == (float)layer))
            end++;
        cli_rows *rows = &table->layers[layer];
        *rows = (cli_rows){cli_slice_of(&table->all, first, end - first), TRISPAWN_TRIANGLES_INIT,
                           NULL};
        rows->triangles.count = end - first;
        rows->triangles.corners = table->corners ? table->corners + 6 * first : NULL;
    }
    return end;
}

/* Where the options name no layers, a column of that name may be the user's own. */
static trispawn_status cut_into_layers(cli_table *table, uint32_t named) {
    uint64_t rows = table->all.count;
    float last = table->layer_column && rows ? table->layer_column[rows - 1] : 0;
    if (named == 1) {
        if (!(last >= 1 && last < TRISPAWN_MAX_LAYERS) || cut(table, (uint32_t)last + 1) < rows)
            (void)cut(table, 1);
        return TRISPAWN_OK;
    }
    if (!table->layer_column)
        return cli_fail(TRISPAWN_ERROR_FILE,
                        "%s has no column named layer, which the recipe's %u layers need",
                        table->name, named);
    uint64_t end = cut(table, named);
    if (end == rows)
        return TRISPAWN_OK;
    return cli_fail(TRISPAWN_ERROR_FILE,
                    "%s, row %" PRIu64
                    ": layer must be a whole number from 0 to %u, and never fall",
                    table->name, end + 1, named - 1);
}

static bool is_all(const float *array, uint64_t count, float value) {
    for (uint64_t i = 0; array && i < count; i++)
        if (array[i] != value)
            return false;
    return true;
}

/* A layer has placeholders in the columns that only other layers use. */
static void drop_placeholders(trispawn_particles *rows) {
    uint64_t count = rows->count;
    if (is_all(rows->sides, count, 3) && is_all(rows->inner, count, 0))
        rows->sides = rows->inner = NULL;
    if (is_all(rows->irregular, count, 0))
        rows->irregular = NULL;
    if (is_all(rows->u0, count, 0) && is_all(rows->u1, count, 0) && is_all(rows->u2, count, 0))
        rows->u0 = rows->v0 = rows->u1 = rows->v1 = rows->u2 = rows->v2 = NULL;
}

/* A column that is missing may be there under a name that we do not know. */
static trispawn_status check_lacking(const cli_table *table, const cli_rows *rows, bool notes) {
    const trispawn_particles *own = &rows->particles;
    const char *others = *table->ignored ? "; ignored: " : "";
    if (!own->radius && !table->corners)
        return cli_fail(TRISPAWN_ERROR_FILE, "%s has no column named radius: give --radius%s%s",
                        table->name, others, table->ignored);
    if (!own->color && (strcasestr(table->ignored, "col") || strcasestr(table->ignored, "rgb") ||
                        (strcasestr(table->ignored, "'g'") && strcasestr(table->ignored, "'b'"))))
        return cli_fail(TRISPAWN_ERROR_FILE,
                        "%s has no column named red or color: rename one, or give --color%s%s",
                        table->name, others, table->ignored);
    if (notes && *others && (!own->color || !own->opacity))
        cli_note("%s has no column named %s, which takes its default%s%s", table->name,
                 own->color ? "opacity" : "red", others, table->ignored);
    return TRISPAWN_OK;
}

static trispawn_status check_motion(const cli_table *table) {
    const trispawn_attribute *attribute;
    for (size_t i = 0; (attribute = trispawn_attribute_at(i)); i++) {
        const float *column = *trispawn_array_of(&table->all, attribute);
        for (uint64_t row = 0; column && !attribute->drawn && row < table->all.count; row++)
            if (!isfinite(column[row]) && column[row] != attribute->absent)
                return cli_fail(TRISPAWN_ERROR_FILE, "%s, row %" PRIu64 ": %s must be a number",
                                table->name, row + 1, attribute->name);
    }
    return TRISPAWN_OK;
}

bool cli_is_at_birth(const cli_table *table, const trispawn_requests *requests) {
    const trispawn_attribute *attribute;
    bool moves = false;
    for (size_t i = 0; (attribute = trispawn_attribute_at(i)); i++)
        for (uint32_t layer = 0; !attribute->drawn && layer < requests->layer_count; layer++)
            moves |= *trispawn_array_of(&table->all, attribute) &&
                     trispawn_scene_has(&requests->scenes[layer], attribute);
    for (uint64_t row = 0; moves && table->all.radius && row < table->all.count; row++)
        moves = table->all.radius[row] != 0;
    return moves;
}

bool cli_has_motion_columns(const cli_table *table) {
    return table->all.vx || table->all.birth || table->all.life || table->all.phase;
}

void cli_note_overridden(const cli_call *call) {
    const cli_table *table = call->table;
    for (size_t i = 0; i < call->argument_count; i++) {
        const char *name = call->arguments[i].name;
        bool overridden = ts_find_choice(name, "count|x|y") >= 0 ||
                          (table->all.velocity && strcmp(name, "spin") == 0) ||
                          (table->all.color && ts_find_choice(name, "color|red|green|blue") >= 0);
        const trispawn_attribute *attribute;
        for (size_t k = 0; (attribute = trispawn_attribute_at(k)); k++)
            overridden |=
                strcmp(attribute->name, name) == 0 && *trispawn_array_of(&table->all, attribute);
        if (overridden && !strstr(call->arguments[i].value, "@age"))
            cli_note("--%s has no effect: %s has its own", name, table->name);
    }
}

trispawn_status cli_complete_table(trispawn_context *context, cli_table *table,
                                   const trispawn_requests *requests) {
    TS_TRY(cut_into_layers(table, requests->layer_count));
    TS_TRY(requests->layers->scene ? check_motion(table) : TRISPAWN_OK);
    table->last_death = -INFINITY;
    uint64_t below = 0;
    for (uint32_t i = 0; i < table->layer_count; i++) {
        cli_rows *rows = &table->layers[i];
        trispawn_particles *own = &rows->particles;
        trispawn_spawn_desc scene = requests->scenes[i % requests->layer_count];
        scene.first += requests->layer_count == 1 ? below : 0;
        below += own->count;
        if (table->layer_count > 1)
            drop_placeholders(own);
        rows->triangles.color = own->color;
        rows->triangles.opacity = own->opacity;
        TS_TRY(trispawn_complete_table(context, &scene, 1, requests->layers->scene != NULL, own,
                                       table->corners ? &rows->triangles : NULL, &rows->added));
        TS_TRY(check_lacking(table, rows, i == 0));
        for (uint64_t row = 0; own->life && row < own->count; row++)
            if (isfinite(own->life[row]))
                table->last_death = fmax(table->last_death, (double)own->life[row] +
                                                                (own->birth ? own->birth[row] : 0));
    }
    return TRISPAWN_OK;
}

/* Rows with corners in radii, and no other shapes among them, are a mesh. */
void cli_use_table(const cli_table *table, trispawn_requests *requests) {
    bool moves = requests->layers->scene;
    for (uint32_t i = requests->layer_count; i < table->layer_count; i++) {
        requests->scenes[i] = requests->scenes[0];
        requests->looks[i] = requests->looks[0];
    }
    requests->layer_count = table->layer_count;
    for (uint32_t i = 0; i < table->layer_count; i++) {
        const cli_rows *rows = &table->layers[i];
        trispawn_draw_desc *look = &requests->looks[i];
        bool cornered = rows->triangles.corners;
        if (rows->particles.u0 && !rows->particles.sides && !table->corners &&
            look->blend == TRISPAWN_BLEND_OVER && look->rule < TRISPAWN_RULE_CIMG)
            look->blend = TRISPAWN_BLEND_MESH;
        requests->scenes[i].count = rows->particles.count;
        requests->layers[i] = (trispawn_layer){
            sizeof(trispawn_layer), moves && !cornered ? &requests->scenes[i] : NULL,
            cornered ? NULL : &rows->particles, cornered ? &rows->triangles : NULL, look};
    }
    if (!requests->scenes->loop)
        requests->duration = fmax(requests->duration, table->last_death - requests->draw.time);
}
