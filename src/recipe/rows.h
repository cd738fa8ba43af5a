/* The shapes that a recipe carries in place of a scene or a table's name, a line for each:
 *
 *     tri = X0,Y0,X1,Y1,X2,Y2,RRGGBB,OPACITY       a triangle; `facet` is one of a mesh
 *     disc = X,Y,RADIUS,STRETCH,ANGLE,RRGGBB,OPACITY       and so is `box` */
#ifndef TS_RECIPE_ROWS_H
#define TS_RECIPE_ROWS_H

#include <stdatomic.h>

#include "core/context.h"

#define TS_ROW_KINDS "disc|box|facet|tri"
typedef enum ts_row_kind { TS_ROW_DISC, TS_ROW_BOX, TS_ROW_FACET, TS_ROW_TRIANGLE } ts_row_kind;

typedef struct ts_row {
    ts_row_kind kind;
    float numbers[6], opacity;
    uint32_t color;
} ts_row;

/* Start it as {0}, and free `rows`. */
typedef struct ts_row_list {
    ts_row *rows;
    size_t count, capacity;
} ts_row_list;

/* It never changes, and is shared by counting. */
typedef struct ts_rows {
    atomic_uint holders;
    trispawn_particles particles;
    trispawn_buffer *arrays;
    char text[]; /* the lines */
} ts_rows;

/* The same with what one recipe's options add to them. */
typedef struct ts_completed_rows {
    trispawn_particles particles;
    trispawn_buffer *added;
} ts_completed_rows;

/* Appends the row whose line has this value. */
trispawn_status ts_read_row(trispawn_context *context, ts_row_kind kind, const char *value,
                            ts_row_list *list);

/* Gives the recipe these rows, of which there is at least one, and makes it a table's. */
trispawn_status ts_carry_rows(trispawn_context *context, trispawn_recipe *recipe,
                              const ts_row_list *list);

/* Makes the recipe's rows the one layer of its resolved requests. */
trispawn_status ts_use_rows(trispawn_context *context, const trispawn_recipe *recipe,
                            trispawn_requests *requests);

/* rows_owner.c: the first three take NULL. */

ts_rows *ts_share_rows(ts_rows *rows);
void ts_release_rows(ts_rows *rows);
void ts_free_completed_rows(ts_completed_rows *completed);
/* Any change to a recipe calls the first, and one that replaces its table the second. */
void ts_drop_completed_rows(trispawn_recipe *recipe);
void ts_drop_rows(trispawn_recipe *recipe);

#endif
