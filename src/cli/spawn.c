/* trispawn spawn: particles as CSV or NPY. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/chunks.h"
#include "cli/decimal.h"

enum { MAX_ROW_BYTES = 9 * CLI_FLOAT_BYTES, NPY_HEADER_BYTES = 256 };

typedef struct table {
    cli_sink sink;
    bool npy;
    char *rows; /* room for one chunk */
} table;

static char *put_csv_row(char *to, const trispawn_particles *chunk, size_t i) {
    const float before_color[] = {chunk->x[i], chunk->y[i], chunk->radius[i], chunk->angle[i],
                                  chunk->velocity[i]};
    for (size_t k = 0; k < CLI_COUNT_OF(before_color); k++) {
        to = cli_put_float(to, before_color[k]);
        *to++ = ',';
    }
    for (size_t c = 0; c < 3; c++) {
        int channel = chunk->color[i * 3 + c];
        for (int place = 100; place; place /= 10)
            if (channel >= place || place == 1)
                *to++ = (char)('0' + channel / place % 10);
        *to++ = ',';
    }
    to = cli_put_float(to, chunk->opacity[i]);
    *to++ = '\n';
    return to;
}

static char *put_npy_row(char *to, const trispawn_particles *chunk, size_t i) {
    const float before_color[] = {chunk->x[i], chunk->y[i], chunk->radius[i], chunk->angle[i],
                                  chunk->velocity[i]};
    to = mempcpy(to, before_color, sizeof before_color);
    to = mempcpy(to, &chunk->color[i * 3], 3);
    return mempcpy(to, &chunk->opacity[i], sizeof(float));
}

static trispawn_status write_rows(void *user, const trispawn_particles *chunk) {
    table *out = user;
    char *end = out->rows;
    for (size_t i = 0; i < chunk->count; i++)
        end = out->npy ? put_npy_row(end, chunk, i) : put_csv_row(end, chunk, i);
    return cli_sink_write(&out->sink, out->rows, (size_t)(end - out->rows));
}

/* NPY 1.0: a magic string, a 16-bit length, and a Python literal padded to a multiple of 64. */
static trispawn_status write_npy_header(cli_sink *sink, uint64_t count) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the header says '<f4'");
    char header[NPY_HEADER_BYTES] = "\x93NUMPY\x01";
    header[8] = (char)(NPY_HEADER_BYTES - 10);
    int length = 10 + snprintf(header + 10, sizeof header - 10,
                               "{'descr':[('x','<f4'),('y','<f4'),('radius','<f4'),('angle','<f4'),"
                               "('velocity','<f4'),('red','|u1'),('green','|u1'),('blue','|u1'),"
                               "('opacity','<f4')],'fortran_order':False,'shape':(%" PRIu64 ",)}",
                               count);
    memset(header + length, ' ', sizeof header - (size_t)length);
    header[sizeof header - 1] = '\n';
    return cli_sink_write(sink, header, sizeof header);
}

static trispawn_status write_table(table *out, const trispawn_spawn_desc *scene) {
    static const char CSV_HEADER[] = "x,y,radius,angle,velocity,red,green,blue,opacity\n";
    CLI_TRY(out->npy ? write_npy_header(&out->sink, scene->count)
                     : cli_sink_write(&out->sink, CSV_HEADER, strlen(CSV_HEADER)));
    out->rows = malloc((size_t)CLI_CHUNK_PARTICLES * MAX_ROW_BYTES);
    if (!out->rows)
        return cli_no_memory();
    trispawn_status status = cli_for_each_chunk(out->sink.context, scene, write_rows, out);
    free(out->rows);
    return status;
}

static trispawn_status run(cli_call *call) {
    const char *path;
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    CLI_TRY(trispawn_recipe_resolve(call->context, call->recipe, &scene, NULL, NULL));
    CLI_TRY(cli_required(call, "output", &path));
    table out = {.npy = cli_has_extension(path, ".npy")};
    if (!out.npy && !cli_has_extension(path, ".csv") && !cli_is_stream(path))
        return cli_invalid("the output '%s' must end in .csv or .npy", path);
    CLI_TRY(cli_sink_open(&out.sink, call->context, path, false));
    return cli_sink_close(&out.sink, write_table(&out, &scene));
}

const cli_command cli_spawn = {
    .name = "spawn",
    .usage = "[options] -o particles.csv",
    .summary = "write a scene's particles",
    .example = "--count 1000 --emit disc:320,240,200 -o particles.npy",
    .flags =
        (const cli_flag *const[]){
            &(cli_flag){"output", "FILE", NULL, ".csv or .npy; - is CSV on stdout"}, NULL},
    .stages = TRISPAWN_STAGE_SPAWN,
    .run = run};
