/* The threads that make a series. */
#ifndef TS_CLI_BATCH_WORKER_POOL_H
#define TS_CLI_BATCH_WORKER_POOL_H

#include "cli/batch/series.h"

/* Makes whatever the series' shard lacks. The picture's memory says where. A failure is left in
 * series->error, for the caller to report. */
trispawn_status cli_make_series(cli_series *series);

#endif
