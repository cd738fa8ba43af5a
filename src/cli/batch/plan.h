/* What batch and animate do alike, from their flags to the finished series. */
#ifndef TS_CLI_BATCH_PLAN_H
#define TS_CLI_BATCH_PLAN_H

#include "cli/batch/series.h"

extern const cli_flag cli_annotate_flag, cli_min_area_flag, cli_val_flag, cli_tar_scenes_flag;

/* Reads the recipe, the output and the shard. */
trispawn_status cli_plan_series(cli_call *call, cli_series *series);

/* Refuses all that can be refused, before a file is made, and chooses the device. */
trispawn_status cli_check_series(cli_series *series);

/* Makes a checked stream, and reports a failure. */
trispawn_status cli_run_stream(cli_series *series);

/* Reads the flags of a data set, which may change its form and parts, and then checks, claims and
 * completes its folder. */
trispawn_status cli_run_folder(cli_series *series);

#endif
