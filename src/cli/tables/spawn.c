/* trispawn spawn: particles as CSV or NPY, a slice at a time, so that any count fits in memory. */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/tables/table.h"

enum { MAX_COLUMNS = 32, SLICE = 1 << 16, NPY_ALIGNMENT = 64, SHORTEST_NPY_HEADER = 256 };

typedef enum column_kind { RED, GREEN, BLUE, LAYER, ID, ATTRIBUTE } column_kind;

typedef struct column {
    const char *name;
    column_kind kind;
    const trispawn_attribute *attribute;
} column;

typedef struct writer {
    trispawn_context *context;
    trispawn_progress_fn progress;
    trispawn_requests requests;
    bool npy, moved;
    column columns[MAX_COLUMNS];
    size_t column_count;
    cli_sink sink;
    trispawn_particles room; /* for a slice of any layer */
    char *text;              /* for its rows */
} writer;

/* A slice of a layer, whose first shape has this id. */
typedef struct slice {
    trispawn_particles particles;
    uint32_t layer;
    uint64_t id;
} slice;

/* The attributes in their own order, with the colour before the opacity. Ids skip the particles
 * that a layer's scene happens to lack, and then need a column. */
static void list_columns(writer *out) {
    static const char *const CHANNELS[] = {"red", "green", "blue"};
    const trispawn_requests *all = &out->requests;
    bool skips_ids = false;
    for (size_t i = 0; trispawn_attribute_at(i); i++) {
        const trispawn_attribute *attribute = trispawn_attribute_at(i);
        for (column_kind c = RED; c <= BLUE && strcmp(attribute->name, "opacity") == 0; c++)
            out->columns[out->column_count++] = (column){CHANNELS[c], c, NULL};
        const trispawn_particles *carried = all->layers->particles;
        bool needed = carried && *trispawn_array_of(carried, attribute);
        for (uint32_t layer = 0; !carried && layer < all->layer_count; layer++)
            needed |= trispawn_scene_has(&all->scenes[layer], attribute);
        if (needed)
            out->columns[out->column_count++] = (column){attribute->name, ATTRIBUTE, attribute};
    }
    for (uint32_t layer = 0; layer + 1 < all->layer_count; layer++)
        skips_ids |= all->scenes[layer].cutoff[1] > 0;
    if (all->layer_count > 1)
        out->columns[out->column_count++] = (column){"layer", LAYER, NULL};
    if (skips_ids)
        out->columns[out->column_count++] = (column){"id", ID, NULL};
}

static char *put_cell(char *to, bool npy, const column *of, const slice *rows, size_t i) {
    if (of->kind == ATTRIBUTE) {
        const float *array = *trispawn_array_of(&rows->particles, of->attribute);
        float value = array ? array[i] : of->attribute->absent;
        return npy ? mempcpy(to, &value, sizeof value) : ts_format_float(to, value);
    }
    uint64_t value = of->kind == ID      ? rows->id + i
                     : of->kind == LAYER ? rows->layer
                                         : rows->particles.color[i * 3 + of->kind];
    return npy ? mempcpy(to, &value, of->kind == ID ? sizeof value : 1)
               : ts_format_integer(to, value);
}

static char *end_cell(char *to, const writer *out, size_t index) {
    *to = index + 1 < out->column_count ? ',' : '\n';
    return to + !out->npy;
}

static trispawn_status write_rows(writer *out, const slice *rows) {
    char *end = out->text;
    for (size_t i = 0; i < rows->particles.count; i++)
        for (size_t k = 0; k < out->column_count; k++)
            end = end_cell(put_cell(end, out->npy, &out->columns[k], rows, i), out, k);
    return cli_sink_write(&out->sink, out->text, (size_t)(end - out->text));
}

static char *put_csv_header(char *to, const writer *out) {
    for (size_t k = 0; k < out->column_count; k++)
        to = end_cell(stpcpy(to, out->columns[k].name), out, k);
    return to;
}

/* NPY 1.0: a magic string, a 16-bit length, and a Python literal padded with spaces. */
static char *put_npy_header(char *start, const writer *out, uint64_t count) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the header says '<f4'");
    enum { PREFIX_BYTES = 10 };
    char *to = stpcpy(start + PREFIX_BYTES, "{'descr':[");
    for (size_t k = 0; k < out->column_count; k++) {
        column_kind kind = out->columns[k].kind;
        to += sprintf(to, "%s('%s','%s')", k ? "," : "", out->columns[k].name,
                      kind == ATTRIBUTE ? "<f4"
                      : kind == ID      ? "<u8"
                                        : "|u1");
    }
    to += sprintf(to, "],'fortran_order':False,'shape':(%" PRIu64 ",)}", count);
    size_t used = (size_t)(to - start);
    size_t bytes = TS_MAX((used / NPY_ALIGNMENT + 1) * NPY_ALIGNMENT, SHORTEST_NPY_HEADER);
    memset(to, ' ', bytes - used);
    start[bytes - 1] = '\n';
    uint16_t length = (uint16_t)(bytes - PREFIX_BYTES);
    memcpy(mempcpy(start, "\x93NUMPY\x01", PREFIX_BYTES - sizeof length), &length, sizeof length);
    return start + bytes;
}

static trispawn_status get_rows(const writer *out, const trispawn_spawn_desc *scene,
                                const trispawn_particles *rows) {
    if (!out->requests.layers->particles)
        return trispawn_spawn(out->context, scene, rows);
    trispawn_particles carried = cli_slice_of(
        &out->requests.particles, scene->first - out->requests.scenes->first, rows->count);
    return trispawn_copy_particles(out->context, rows, &carried);
}

static trispawn_status write_layer(writer *out, slice rows, double *done, double total) {
    trispawn_spawn_desc scene = out->requests.scenes[rows.layer];
    trispawn_particles *own = &rows.particles;
    if (!scene.mesh.columns && !out->requests.layers->particles)
        own->u0 = own->v0 = own->u1 = own->v1 = own->u2 = own->v2 = NULL;
    for (uint64_t left = trispawn_scene_count(&scene); left > 0; left -= own->count) {
        scene.count = own->count = TS_MIN(left, SLICE);
        if (out->progress("writing", *done / total))
            return TRISPAWN_CANCELLED;
        TS_TRY(get_rows(out, &scene, own));
        if (out->moved)
            TS_TRY(trispawn_move(out->context, &scene, out->requests.draw.time, own, own));
        TS_TRY(write_rows(out, &rows));
        scene.first += own->count;
        rows.id += own->count;
        *done += (double)own->count;
    }
    return TRISPAWN_OK;
}

static trispawn_status write_table(writer *out) {
    const trispawn_requests *all = &out->requests;
    uint64_t total = 0;
    float *arrays = (float *)(void *)(out->text + SLICE * out->column_count * TS_NUMBER_BYTES);
    out->room.color = (uint8_t *)arrays;
    for (size_t k = 0; k < out->column_count; k++)
        if (out->columns[k].attribute)
            *trispawn_array_of(&out->room, out->columns[k].attribute) = arrays += SLICE;
    for (uint32_t i = 0; i < all->layer_count; i++)
        total += trispawn_scene_count(&all->scenes[i]);
    char *end = out->npy ? put_npy_header(out->text, out, total) : put_csv_header(out->text, out);
    TS_TRY(cli_sink_write(&out->sink, out->text, (size_t)(end - out->text)));
    double done = 0;
    for (slice rows = {out->room, 0, 1}; rows.layer < all->layer_count;
         rows.id += all->scenes[rows.layer++].count)
        TS_TRY(write_layer(out, rows, &done, (double)total));
    return TRISPAWN_OK;
}

trispawn_status cli_write_table(cli_call *call, const char *path, bool moved) {
    writer out = {.context = call->context,
                  .progress = call->progress,
                  .npy = cli_has_extension(path, "npy"),
                  .moved = moved,
                  .room = TRISPAWN_PARTICLES_INIT};
    if (!out.npy && !cli_has_extension(path, "csv") && !cli_is_stream(path))
        return cli_invalid("the output '%s' must end in .csv or .npy", path);
    TS_TRY(cli_resolve_copy(call, call->context, call->recipe, &out.requests));
    if (cli_draws_table(call) && !out.requests.layers->particles)
        return cli_invalid("the recipe spawns nothing: it draws the table '%s'",
                           trispawn_recipe_get(call->recipe, "csv"));
    cli_note_pictures(&out.requests);
    list_columns(&out);
    trispawn_set_progress(call->context, NULL, NULL);
    TS_TRY(cli_sink_open(&out.sink, call->context, path, false));
    out.text = malloc(SLICE * out.column_count * (TS_NUMBER_BYTES + sizeof(float)));
    trispawn_status status = out.text ? write_table(&out) : cli_no_memory();
    free(out.text);
    return cli_sink_close(&out.sink, status);
}

static trispawn_status run(cli_call *call) {
    const char *path, *at = cli_value(call, "at");
    if (at && trispawn_recipe_set(call->context, call->recipe, "time", at) != TRISPAWN_OK)
        return cli_invalid("at is '%s', but must be a time in frames", at);
    TS_TRY(cli_required(call, "output", &path));
    return cli_write_table(call, path, at);
}

const cli_command cli_spawn = {
    .name = "spawn",
    .usage = "[options] -o particles.csv",
    .summary = "write a scene's particles",
    .example = "--count 1000 --emit disc:320,240,200 -o particles.npy",
    .flags =
        (const cli_flag *const[]){
            &(cli_flag){"output", "FILE", NULL, ".csv or .npy; - is CSV on stdout"},
            &(cli_flag){"at", "T", NULL, "as they are at time T, and not at birth"}, NULL},
    .stages = TRISPAWN_STAGE_SPAWN,
    .run = run};
