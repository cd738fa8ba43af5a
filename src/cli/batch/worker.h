/* One thread of a series. */
#ifndef CLI_BATCH_WORKER_H
#define CLI_BATCH_WORKER_H

#include "cli/batch/dealer.h"

/* Makes lots until none is left. A failure stops the dealer. */
void cli_work(cli_dealer *dealer, const trispawn_context_desc *desc);

#endif
