/* Reading particles or triangles from CSV, as spreadsheets and people write it. */
#ifndef CLI_TABLES_CSV_H
#define CLI_TABLES_CSV_H

#include <stdio.h>

#include "cli/cli.h"

/* Both views share the count, the colours and the opacities. An absent column is NULL. */
typedef struct cli_rows {
    trispawn_particles particles;
    trispawn_triangles triangles;
} cli_rows;

typedef struct cli_table {
    bool has_corners;
    cli_rows all;
    float *layer_column;                  /* NaN where a cell holds no number */
    cli_rows layers[TRISPAWN_MAX_LAYERS]; /* once it has been cut */
} cli_table;

/* "-" is stdin. The table must be freed even after a failure. */
trispawn_status cli_load_csv(const char *path, cli_table *table);
trispawn_status cli_read_csv(FILE *file, const char *name, cli_table *table);
void cli_free_table(cli_table *table);

/* Deals the rows out to `count` layers. With one, the column of layers is not read. */
trispawn_status cli_cut_table(cli_table *table, uint32_t count, const char *name);

#endif
