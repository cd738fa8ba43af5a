/* The files that a part appends to. */
#ifndef CLI_BATCH_PARTS_H
#define CLI_BATCH_PARTS_H

#include "cli/batch/series.h"

/* Finds what the shard's `nth` part lacks, and opens those files. After a failure, too, the part
 * must be closed. */
trispawn_status cli_open_part(const cli_series *series, trispawn_context *context, uint64_t nth,
                              cli_part *part);

/* Keeps its files if `status` is TRISPAWN_OK, else discards them, and returns the final status. */
trispawn_status cli_close_part(trispawn_context *context, cli_part *part, trispawn_status status);

#endif
