/* Who holds a recipe's rows, and when they are let go. */
#include <stdlib.h>

#include "recipe/recipe.h"

ts_rows *ts_share_rows(ts_rows *rows) {
    if (rows)
        atomic_fetch_add(&rows->holders, 1);
    return rows;
}

void ts_release_rows(ts_rows *rows) {
    if (rows && atomic_fetch_sub(&rows->holders, 1) == 1) {
        trispawn_buffer_destroy(rows->arrays);
        free(rows);
    }
}

void ts_free_completed_rows(ts_completed_rows *completed) {
    if (completed)
        trispawn_buffer_destroy(completed->added);
    free(completed);
}

void ts_drop_completed_rows(trispawn_recipe *recipe) {
    ts_free_completed_rows(atomic_exchange(&recipe->completed, NULL));
}

void ts_drop_rows(trispawn_recipe *recipe) {
    ts_drop_completed_rows(recipe);
    ts_release_rows(recipe->rows);
    recipe->rows = NULL;
}
