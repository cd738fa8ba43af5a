/* One thread of a series. */
#ifndef CLI_BATCH_WORKER_H
#define CLI_BATCH_WORKER_H

#include "cli/batch/scheduler.h"

/* Makes work items until none is left. A failure stops the scheduler. */
void cli_work(cli_scheduler *scheduler, const trispawn_context_desc *desc);

#endif
