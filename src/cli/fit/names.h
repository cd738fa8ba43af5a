/* Which file each picture of a folder becomes. */
#ifndef TS_CLI_FIT_NAMES_H
#define TS_CLI_FIT_NAMES_H

#include "cli/cli.h"
#include "core/listing.h"

typedef struct cli_pair {
    const char *source; /* within the listing */
    int stem_bytes;     /* of that name, which the output's name keeps */
} cli_pair;

typedef struct cli_pairs {
    ts_listing listing;
    cli_pair *pairs; /* in an order that depends only on the names */
    size_t count;
} cli_pairs;

/* Lists the pictures under `input`, but for those under `output`. Free them after a failure too. */
trispawn_status cli_pair_pictures(trispawn_context *context, const char *input, const char *output,
                                  cli_pairs *pairs);
void cli_free_pairs(cli_pairs *pairs);

#endif
