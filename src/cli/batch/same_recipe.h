/* Whether a folder's recipe means the same as a run's. */
#ifndef TS_CLI_BATCH_SAME_RECIPE_H
#define TS_CLI_BATCH_SAME_RECIPE_H

#include "cli/batch/series.h"

/* Refuses another meaning, with the first line that differs. Spelling and the names of files do
 * not count. `stored` began as a copy of the call's recipe, so the two share equal pictures. */
trispawn_status cli_check_same_recipe(const cli_series *series, const trispawn_recipe *stored);

/* The same for two texts, by their lines, of which a comment's mark is no part. */
trispawn_status cli_check_same_lines(const cli_series *series, const char *stored,
                                     const char *ours);

/* Gives `ours` with a terminator, and with the lines of `stored` where a preset has changed since
 * recipes of version 2. */
trispawn_status cli_keep_older_presets(const cli_call *call, const char *stored, const char *ours,
                                       cli_bytes *text);

#endif
