#include "cli/batch/scheduler.h"

#include <stdio.h>

#include "cli/batch/parts.h"

void cli_open_scheduler(cli_scheduler *scheduler, const cli_series *series,
                        uint32_t item_pictures) {
    *scheduler = (cli_scheduler){.series = series,
                                 .item_pictures = item_pictures,
                                 .parts = cli_shard_parts(series),
                                 .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .changed = PTHREAD_COND_INITIALIZER};
    for (size_t i = 0; i < CLI_MAX_LANES; i++)
        scheduler->lanes[i].turns = (cli_turns)CLI_TURNS_INIT;
}

void cli_close_scheduler(cli_scheduler *scheduler) {
    for (size_t i = 0; i < CLI_MAX_LANES; i++)
        (void)cli_close_part(scheduler->series->call->context, &scheduler->lanes[i].part,
                             TRISPAWN_CANCELLED);
}

int cli_scheduler_stopped(void *scheduler, double done) {
    (void)done;
    return ((cli_scheduler *)scheduler)->status != TRISPAWN_OK || ts_interrupted();
}

void cli_stop_scheduler(cli_scheduler *scheduler, const trispawn_context *context,
                        trispawn_status status) {
    trispawn_status none = TRISPAWN_OK;
    if (atomic_compare_exchange_strong(&scheduler->status, &none, status))
        (void)snprintf(scheduler->error, sizeof scheduler->error, "%s",
                       trispawn_last_error(context));
    pthread_mutex_lock(&scheduler->lock);
    pthread_cond_broadcast(&scheduler->changed);
    for (size_t i = 0; i < CLI_MAX_LANES; i++)
        cli_cancel_turns(&scheduler->lanes[i].turns);
    pthread_mutex_unlock(&scheduler->lock);
}

static uint64_t undealt(const cli_lane *lane) {
    return lane->part.count - lane->dealt;
}

/* Opens the next part that lacks anything. With none, the lane stays free. */
static trispawn_status fill_lane(cli_scheduler *scheduler, cli_lane *lane,
                                 trispawn_context *context) {
    while (undealt(lane) == 0 && scheduler->opened < scheduler->parts) {
        if (cli_scheduler_stopped(scheduler, 0))
            return TRISPAWN_CANCELLED;
        trispawn_status status =
            cli_open_part(scheduler->series, context, scheduler->opened++, &lane->part);
        bool closed = status != TRISPAWN_OK || lane->part.done;
        lane->dealt = closed ? lane->part.count : 0;
        lane->turns.passed = 0;
        if (status != TRISPAWN_OK)
            return cli_close_part(context, &lane->part, status);
        scheduler->found += lane->dealt;
    }
    return TRISPAWN_OK;
}

/* A lane of the worker's own, or else the one that most needs help, or NULL at the end. */
static trispawn_status find_lane(cli_scheduler *scheduler, trispawn_context *context,
                                 cli_lane **best) {
    for (*best = NULL; !cli_scheduler_stopped(scheduler, 0);
         pthread_cond_wait(&scheduler->changed, &scheduler->lock)) {
        uint64_t most_need = 0;
        for (cli_lane *lane = scheduler->lanes; lane < scheduler->lanes + CLI_MAX_LANES; lane++) {
            if (lane->workers == 0)
                TS_TRY(fill_lane(scheduler, lane, context));
            uint64_t need = (undealt(lane) + lane->workers) / (lane->workers + 1);
            if (need > most_need || (need > 0 && lane->workers == 0)) {
                *best = lane;
                most_need = need;
            }
            if (need > 0 && lane->workers == 0)
                break;
        }
        if (*best || scheduler->opened == scheduler->parts)
            return TRISPAWN_OK;
    }
    return TRISPAWN_CANCELLED;
}

trispawn_status cli_deal(cli_scheduler *scheduler, trispawn_context *context, cli_lane **lane,
                         cli_work_item *item) {
    if (cli_scheduler_stopped(scheduler, 0))
        return TRISPAWN_CANCELLED;
    trispawn_status status = TRISPAWN_OK;
    cli_lane *own = *lane;
    pthread_mutex_lock(&scheduler->lock);
    if (!own || undealt(own) == 0) {
        if (own && --own->workers == 0)
            pthread_cond_broadcast(&scheduler->changed);
        status = find_lane(scheduler, context, &own);
        if (own)
            own->workers++;
    }
    *lane = own;
    *item = (cli_work_item){0};
    if (own) {
        *item = (cli_work_item){&own->part, &own->turns, own->part.first + own->dealt,
                                (uint32_t)TS_MIN(undealt(own), scheduler->item_pictures)};
        own->dealt += item->count;
    }
    pthread_mutex_unlock(&scheduler->lock);
    return status;
}
