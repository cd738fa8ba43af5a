/* From a file to a table, with notes on values that seem to be on another scale. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/tables/readers.h"

static const cli_table EMPTY = {.all = {TRISPAWN_PARTICLES_INIT, TRISPAWN_TRIANGLES_INIT}};

static void note_scales(const cli_table_reader *reader) {
    const float most_spawned = 2; /* the default opacity reaches 1.8 */
    const trispawn_particles *rows = &reader->table->all.particles;
    float opacity = 0;
    uint8_t level = 0;
    for (size_t i = 0; rows->opacity && i < rows->count; i++)
        opacity = CLI_MAX(opacity, rows->opacity[i]);
    for (size_t i = 0; reader->header.present >> CSV_RED & 1 && level < 2 && i < 3 * rows->count;
         i++)
        level = CLI_MAX(level, rows->color[i]);
    if (opacity > most_spawned)
        cli_note(
            "%s has an opacity of %g, but 1 is opaque; if its scale is 0 to %d, divide by that",
            reader->name, opacity, opacity > 100 ? 255 : 100);
    if (level == 1)
        cli_note(
            "%s has no colour above 1, which is nearly black; if its scale is 0 to 1, multiply "
            "by 255",
            reader->name);
}

static trispawn_status read_rows(cli_table_reader *reader) {
    reader->start_bytes = fread(reader->start, 1, sizeof reader->start, reader->file);
    bool npy = memcmp(reader->start, CLI_NPY_MAGIC, sizeof reader->start) == 0;
    CLI_TRY(npy ? cli_read_npy(reader) : cli_read_csv(reader));
    const char *note = reader->table->all.particles.count ? reader->header.note : "has no rows";
    if (*note)
        cli_note("%s %s", reader->name, note);
    note_scales(reader);
    return TRISPAWN_OK;
}

trispawn_status cli_read_table(trispawn_context *context, FILE *file, const char *name,
                               cli_table *table) {
    *table = EMPTY;
    return read_rows(
        &(cli_table_reader){.context = context, .file = file, .name = name, .table = table});
}

trispawn_status cli_load_table(trispawn_context *context, const char *path, cli_table *table) {
    if (strcmp(path, "-") == 0)
        return cli_read_table(context, stdin, "stdin", table);
    *table = EMPTY;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return cli_fail(TRISPAWN_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
    trispawn_status status = cli_read_table(context, file, path, table);
    (void)fclose(file);
    return status;
}
