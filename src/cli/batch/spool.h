/* A lot's share of a file that several workers append to. It gathers small writes, and holds
 * them until the lot's turn. */
#ifndef CLI_BATCH_SPOOL_H
#define CLI_BATCH_SPOOL_H

#include "cli/batch/series.h"

/* Growing memory. Start it as {0}, and free `data`. */
typedef struct cli_bytes {
    char *data;
    size_t count, capacity;
} cli_bytes;

/* For `count` more bytes. */
trispawn_status cli_make_room(cli_bytes *bytes, size_t count);

trispawn_status cli_append(cli_bytes *bytes, const void *data, size_t count);

typedef struct cli_spool {
    const cli_lot *lot;
    cli_sink sink;
    cli_bytes held;
} cli_spool;

trispawn_status cli_spool_write(cli_spool *spool, const void *data, size_t bytes);

/* Waits for the lot's turn, and writes what is held. */
trispawn_status cli_spool_flush(cli_spool *spool);

#endif
