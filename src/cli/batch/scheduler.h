/* Deals a series out to workers, a work item at a time.
 *
 * Writes to one file or folder contend, so each worker gets a part of its own, in a lane. Only when
 * no part or lane is left do workers share one, and append to its files by turns. */
#ifndef TS_CLI_BATCH_SCHEDULER_H
#define TS_CLI_BATCH_SCHEDULER_H

#include "cli/batch/series.h"

enum { CLI_MAX_LANES = 32 }; /* each may hold two files open */

typedef struct cli_lane {
    cli_part part;
    cli_turns turns;
    uint64_t dealt;   /* of the part's pictures */
    uint32_t workers; /* with none, the lane is free */
} cli_lane;

typedef struct cli_scheduler {
    const cli_series *series;
    uint32_t item_pictures;
    uint64_t parts;
    _Atomic uint64_t made, found; /* pictures: by this run, and by an earlier one */
    _Atomic trispawn_status status;
    char error[1024];     /* the message that goes with it */
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    uint64_t opened;
    cli_lane lanes[CLI_MAX_LANES];
} cli_scheduler;

void cli_open_scheduler(cli_scheduler *scheduler, const cli_series *series, uint32_t item_pictures);

/* Discards the files that are not complete. */
void cli_close_scheduler(cli_scheduler *scheduler);

/* Replaces `item` with the next to make, whose count is 0 if there is none. A worker keeps *lane
 * between calls, and starts it at NULL. */
trispawn_status cli_deal(cli_scheduler *scheduler, trispawn_context *context, cli_lane **lane,
                         cli_work_item *item);

/* A trispawn_progress_fn that cancels once a signal or a worker's failure has stopped the work. */
int cli_scheduler_stopped(void *scheduler, double done);

/* Records a failure, unless one came before it, and stops the work. */
void cli_stop_scheduler(cli_scheduler *scheduler, const trispawn_context *context,
                        trispawn_status status);

#endif
