/* The threads that make a series. */
#ifndef CLI_BATCH_CREW_H
#define CLI_BATCH_CREW_H

#include "cli/batch/series.h"

/* Makes whatever the series' shard lacks. series->frame.memory says where. */
trispawn_status cli_make_series(cli_series *series);

#endif
