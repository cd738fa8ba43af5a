/* What batch and animate do alike, from their flags to the finished series. */
#ifndef TRISPAWN_CLI_BATCH_PLAN_H
#define TRISPAWN_CLI_BATCH_PLAN_H

#include "cli/batch/series.h"

/* Reads the recipe, the output, the shard and the encoder. */
trispawn_status cli_plan_series(cli_call *call, cli_series *series);

/* Refuses all that can be refused, before a file is made, and chooses the device. */
trispawn_status cli_check_series(cli_series *series);

/* Makes a checked series, and reports a failure. */
trispawn_status cli_run_series(cli_series *series);

#endif
