/* Reading particles or triangles from CSV, as spreadsheets and people write it. */
#ifndef CLI_TABLES_CSV_H
#define CLI_TABLES_CSV_H

#include <stdio.h>

#include "cli/cli.h"

/* Both views share the count, the colours and the opacities. An absent column is NULL. */
typedef struct cli_table {
    bool has_corners;
    trispawn_particles particles;
    trispawn_triangles triangles;
} cli_table;

/* "-" is stdin. The table must be freed even after a failure. */
trispawn_status cli_load_csv(const char *path, cli_table *table);
trispawn_status cli_read_csv(FILE *file, const char *name, cli_table *table);
void cli_free_table(cli_table *table);

#endif
