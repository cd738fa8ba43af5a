/* --shard: which share of a job is this process's. */
#ifndef CLI_BATCH_SHARD_H
#define CLI_BATCH_SHARD_H

#include "cli/cli.h"

typedef struct cli_shard {
    uint64_t index, count;
    uint64_t local_rank; /* among the processes that a launcher started on this machine */
} cli_shard;

extern const cli_flag cli_shard_flag;

/* Without the flag, it is shard 0 of 1. */
trispawn_status cli_read_shard(const cli_call *call, cli_shard *shard);

/* Says which shard `auto` took. */
void cli_note_shard(const cli_call *call, const cli_shard *shard);

/* Checks the flag before CUDA starts. For --shard auto, it deals this machine's GPUs out among its
 * ranks, unless --device names one. */
trispawn_status cli_set_up_shard(cli_call *call);

#endif
