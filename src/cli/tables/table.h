/* Particles or triangles that were read from a file. */
#ifndef CLI_TABLES_TABLE_H
#define CLI_TABLES_TABLE_H

#include <stdio.h>

#include "cli/cli.h"

/* One layer of a table. An absent column is NULL. */
typedef struct cli_rows {
    trispawn_particles particles;
    trispawn_triangles triangles; /* drawn in their place, if it has corners */
    trispawn_buffer *added;       /* holds the arrays that options gave */
} cli_rows;

struct cli_table {
    const char *name;
    trispawn_particles all;
    float *corners;      /* [rows][6], or NULL */
    float *layer_column; /* NaN where a cell holds no number */
    char ignored[128];   /* the names of columns that are not ours */
    /* Once it is complete: */
    uint32_t layer_count;
    cli_rows layers[TRISPAWN_MAX_LAYERS];
    double last_death; /* by its own columns, or -infinity */
};

/* read.c: the contents tell NPY from CSV, and "-" is stdin. The table must be freed even after a
 * failure. */
trispawn_status cli_load_table(const char *path, cli_table **table);
trispawn_status cli_read_table(FILE *file, const char *name, cli_table **table);

/* table.c: NULL is allowed. */
void cli_free_table(cli_table *table);

/* layers.c */

trispawn_particles cli_slice_of(const trispawn_particles *particles, uint64_t first,
                                uint64_t count);
/* Whether it is what spawning gives for the moving scenes of the requests. A table that was moved
 * has the same columns, but radii of 0. */
bool cli_is_at_birth(const cli_table *table, const trispawn_requests *requests);
bool cli_has_motion_columns(const cli_table *table);
/* Tells of the call's options that its table's own columns override. */
void cli_note_overridden(const cli_call *call);
/* Cuts the rows into layers, and gives each what it lacks from the scene of its options. */
trispawn_status cli_complete_table(trispawn_context *context, cli_table *table,
                                   const trispawn_requests *requests);
/* Points the requests' layers at it. */
void cli_use_table(const cli_table *table, trispawn_requests *requests);

/* spawn.c */

/* Writes the layers of the call's recipe, or the shapes that it carries, as CSV or NPY: at birth,
 * or `moved` to its time. */
trispawn_status cli_write_table(cli_call *call, const char *path, bool moved);

#endif
