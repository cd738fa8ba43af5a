/* What batch and animate do alike, from their flags to the finished series. */
#ifndef TRISPAWN_CLI_BATCH_PLAN_H
#define TRISPAWN_CLI_BATCH_PLAN_H

#include "cli/batch/series.h"

extern const cli_flag cli_annotate_flag, cli_min_area_flag, cli_tar_scenes_flag;

/* Reads the recipe, the output, the shard, the encoder and the annotations. */
trispawn_status cli_plan_series(cli_call *call, cli_series *series);

/* Reads --format and --tar-scenes. For tars it sets the form and the size of a part. */
trispawn_status cli_plan_tars(cli_series *series);

/* Refuses all that can be refused, before a file is made, and chooses the device. */
trispawn_status cli_check_series(cli_series *series);

/* Makes a checked series, and reports a failure. */
trispawn_status cli_run_series(cli_series *series);

#endif
