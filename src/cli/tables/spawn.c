/* trispawn spawn: particles as CSV or NPY. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/slices.h"

enum {
    MAX_COLUMNS = 32,
    LAYER = 3 /* in place of a channel */,
    NPY_ALIGNMENT = 64,
    SHORTEST_NPY_HEADER = 256
};

typedef struct column {
    const char *name;
    const trispawn_attribute *attribute; /* NULL for a channel of the colour, or the layer */
    size_t channel;
} column;

typedef struct table {
    cli_sink sink;
    bool npy;
    column columns[MAX_COLUMNS];
    size_t column_count;
    char *rows; /* room for one slice */
} table;

/* The attributes in their own order, with the colour before the opacity. */
static void list_columns(table *out, const trispawn_particles *arrays, bool layered) {
    static const char *const CHANNELS[] = {"red", "green", "blue"};
    for (size_t i = 0; trispawn_attribute_at(i); i++) {
        const trispawn_attribute *attribute = trispawn_attribute_at(i);
        for (size_t c = 0; c < 3 && strcmp(attribute->name, "opacity") == 0; c++)
            out->columns[out->column_count++] = (column){CHANNELS[c], NULL, c};
        if (*trispawn_array_of(arrays, attribute))
            out->columns[out->column_count++] = (column){attribute->name, attribute, 0};
    }
    if (layered)
        out->columns[out->column_count++] = (column){"layer", NULL, LAYER};
}

static char *put_cell(char *to, bool npy, const column *of, uint32_t layer,
                      const trispawn_particles *slice, size_t i) {
    if (!of->attribute) {
        uint8_t level = of->channel == LAYER ? (uint8_t)layer : slice->color[i * 3 + of->channel];
        return npy ? mempcpy(to, &level, 1) : trispawn_format_integer(to, level);
    }
    float value = (*trispawn_array_of(slice, of->attribute))[i];
    return npy ? mempcpy(to, &value, sizeof value) : trispawn_format_float(to, value);
}

static char *end_cell(char *to, const table *out, size_t index) {
    *to = index + 1 < out->column_count ? ',' : '\n';
    return to + !out->npy;
}

static trispawn_status write_rows(void *user, uint32_t layer, const trispawn_particles *slice) {
    table *out = user;
    char *end = out->rows;
    for (size_t i = 0; i < slice->count; i++)
        for (size_t k = 0; k < out->column_count; k++)
            end = end_cell(put_cell(end, out->npy, &out->columns[k], layer, slice, i), out, k);
    return cli_sink_write(&out->sink, out->rows, (size_t)(end - out->rows));
}

static char *put_csv_header(char *to, const table *out) {
    for (size_t k = 0; k < out->column_count; k++)
        to = end_cell(stpcpy(to, out->columns[k].name), out, k);
    return to;
}

/* NPY 1.0: a magic string, a 16-bit length, and a Python literal padded with spaces. */
static char *put_npy_header(char *start, const table *out, uint64_t count) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the header says '<f4'");
    enum { PREFIX_BYTES = 10 };
    char *to = stpcpy(start + PREFIX_BYTES, "{'descr':[");
    for (size_t k = 0; k < out->column_count; k++)
        to += sprintf(to, "%s('%s','%s')", k ? "," : "", out->columns[k].name,
                      out->columns[k].attribute ? "<f4" : "|u1");
    to += sprintf(to, "],'fortran_order':False,'shape':(%" PRIu64 ",)}", count);
    size_t used = (size_t)(to - start);
    size_t bytes = CLI_MAX((used / NPY_ALIGNMENT + 1) * NPY_ALIGNMENT, SHORTEST_NPY_HEADER);
    memset(to, ' ', bytes - used);
    start[bytes - 1] = '\n';
    uint16_t length = (uint16_t)(bytes - PREFIX_BYTES);
    memcpy(mempcpy(start, "\x93NUMPY\x01", PREFIX_BYTES - sizeof length), &length, sizeof length);
    return start + bytes;
}

static trispawn_status write_table(table *out, const cli_picture *picture, cli_slicer *slicer) {
    CLI_TRY(cli_open_slicer(slicer, picture, CLI_SLICE_PARTICLES));
    list_columns(out, &slicer->room, picture->layers > 1);
    out->rows = malloc(CLI_SLICE_PARTICLES * out->column_count * TRISPAWN_NUMBER_BYTES);
    if (!out->rows)
        return cli_no_memory();
    char *end = out->npy ? put_npy_header(out->rows, out, cli_count_of(picture))
                         : put_csv_header(out->rows, out);
    CLI_TRY(cli_sink_write(&out->sink, out->rows, (size_t)(end - out->rows)));
    return cli_for_each_slice(slicer, picture, write_rows, out);
}

static trispawn_status run(cli_call *call) {
    const char *path, *at = cli_value(call, "at");
    cli_picture picture;
    if (at && trispawn_recipe_set(call->context, call->recipe, "time", at) != TRISPAWN_OK)
        return cli_invalid("at is '%s', but must be a time in frames", at);
    CLI_TRY(cli_resolve(call, TRISPAWN_STAGE_SPAWN | (at ? TRISPAWN_STAGE_DRAW : 0), &picture));
    for (uint32_t i = 0; i < picture.layers; i++)
        picture.scenes[i].count = trispawn_scene_count(&picture.scenes[i]);
    for (uint32_t i = 1; i < picture.layers; i++)
        if (!picture.scenes[i].mesh.columns != !picture.scenes[0].mesh.columns)
            return cli_invalid("one table cannot hold both a mesh and layers of other shapes");
    CLI_TRY(cli_required(call, "output", &path));
    table out = {.npy = cli_has_extension(path, ".npy")};
    if (!out.npy && !cli_has_extension(path, ".csv") && !cli_is_stream(path))
        return cli_invalid("the output '%s' must end in .csv or .npy", path);
    CLI_TRY(cli_sink_open(&out.sink, call->context, path, false));
    cli_slicer slicer = {.context = call->context, .moves = at, .shows_progress = true};
    trispawn_set_progress(call->context, NULL, NULL);
    trispawn_status status = write_table(&out, &picture, &slicer);
    trispawn_buffer_destroy(slicer.buffer);
    free(out.rows);
    return cli_sink_close(&out.sink, status);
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
