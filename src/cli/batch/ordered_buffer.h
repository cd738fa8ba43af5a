/* A work item's share of a file that several workers append to. It gathers small writes, and holds
 * them until the work item's turn. */
#ifndef TS_CLI_BATCH_ORDERED_BUFFER_H
#define TS_CLI_BATCH_ORDERED_BUFFER_H

#include "cli/batch/series.h"

typedef struct cli_ordered_buffer {
    const cli_work_item *item;
    cli_sink sink;
    cli_bytes held;
} cli_ordered_buffer;

trispawn_status cli_ordered_write(cli_ordered_buffer *buffer, const void *data, size_t bytes);

/* Waits for the work item's turn, and writes what is held. */
trispawn_status cli_ordered_flush(cli_ordered_buffer *buffer);

#endif
