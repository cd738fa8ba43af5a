/* Particles or triangles that were read from a file. */
#ifndef CLI_TABLES_TABLE_H
#define CLI_TABLES_TABLE_H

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

/* read.c: the contents tell NPY from CSV, and "-" is stdin. The table must be freed even after a
 * failure. */
trispawn_status cli_load_table(trispawn_context *context, const char *path, cli_table *table);
trispawn_status cli_read_table(trispawn_context *context, FILE *file, const char *name,
                               cli_table *table);

/* table.c */

void cli_free_table(cli_table *table);

/* Deals the rows out to `count` layers. With one, the column of layers is not read. */
trispawn_status cli_cut_table(cli_table *table, uint32_t count, const char *name);

#endif
