/* From a file to a table. */
#include <stdlib.h>

#include "cli/tables/readers.h"

static trispawn_status read_rows(cli_table_reader *reader) {
    reader->start_bytes = fread(reader->start, 1, sizeof reader->start, reader->file);
    bool npy = memcmp(reader->start, CLI_NPY_MAGIC, sizeof reader->start) == 0;
    if (memcmp(reader->start, "PK\3\4", 4) == 0)
        return cli_fail(TRISPAWN_ERROR_FILE,
                        "%s is a ZIP file, as an NPZ or XLSX is; save the table as CSV or NPY",
                        reader->name);
    TS_TRY(npy ? cli_read_npy(reader) : cli_read_csv(reader));
    TS_TRY(cli_settle_scales(reader));
    const char *note = reader->table->all.count ? reader->header.note : "has no rows";
    if (*note)
        cli_note("%s %s", reader->name, note);
    return TRISPAWN_OK;
}

trispawn_status cli_read_table(FILE *file, const char *name, cli_table **table) {
    *table = malloc(sizeof **table);
    if (!*table)
        return cli_no_memory();
    **table = (cli_table){.name = name, .all = TRISPAWN_PARTICLES_INIT};
    return read_rows(&(cli_table_reader){.file = file, .name = name, .table = *table});
}

trispawn_status cli_load_table(const char *path, cli_table **table) {
    if (strcmp(path, "-") == 0)
        return cli_read_table(stdin, "stdin", table);
    FILE *file = ts_open_to_read(path);
    if (!file)
        return cli_check_file(errno, "read", path);
    trispawn_status status = cli_read_table(file, path, table);
    (void)fclose(file);
    return status;
}
