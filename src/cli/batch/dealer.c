#include "cli/batch/dealer.h"

#include <stdio.h>

#include "cli/batch/parts.h"

void cli_open_dealer(cli_dealer *dealer, const cli_series *series, uint32_t lot_pictures) {
    *dealer = (cli_dealer){.series = series,
                           .lot_pictures = lot_pictures,
                           .parts = cli_shard_parts(series),
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER};
    for (size_t i = 0; i < CLI_MAX_LANES; i++)
        dealer->lanes[i].turns = (cli_turns)CLI_TURNS_INIT;
}

void cli_close_dealer(cli_dealer *dealer) {
    for (size_t i = 0; i < CLI_MAX_LANES; i++)
        (void)cli_close_part(dealer->series->call->context, &dealer->lanes[i].part,
                             TRISPAWN_CANCELLED);
}

int cli_dealer_stopped(void *dealer, double done) {
    (void)done;
    return ((cli_dealer *)dealer)->status != TRISPAWN_OK || cli_interrupted();
}

void cli_stop_dealer(cli_dealer *dealer, const trispawn_context *context, trispawn_status status) {
    trispawn_status none = TRISPAWN_OK;
    if (atomic_compare_exchange_strong(&dealer->status, &none, status))
        (void)snprintf(dealer->error, sizeof dealer->error, "%s", trispawn_last_error(context));
    pthread_mutex_lock(&dealer->lock);
    pthread_cond_broadcast(&dealer->changed);
    for (size_t i = 0; i < CLI_MAX_LANES; i++)
        cli_cancel_turns(&dealer->lanes[i].turns);
    pthread_mutex_unlock(&dealer->lock);
}

static uint64_t undealt(const cli_lane *lane) {
    return lane->part.count - lane->dealt;
}

/* Opens the next part that lacks anything. With none, the lane stays free. */
static trispawn_status fill_lane(cli_dealer *dealer, cli_lane *lane, trispawn_context *context) {
    while (undealt(lane) == 0 && dealer->opened < dealer->parts) {
        if (cli_dealer_stopped(dealer, 0))
            return TRISPAWN_CANCELLED;
        trispawn_status status =
            cli_open_part(dealer->series, context, dealer->opened++, &lane->part);
        bool closed = status != TRISPAWN_OK || lane->part.done;
        lane->dealt = closed ? lane->part.count : 0;
        lane->turns.passed = 0;
        if (status != TRISPAWN_OK)
            return cli_close_part(context, &lane->part, status);
        dealer->found += lane->dealt;
    }
    return TRISPAWN_OK;
}

/* A lane of the worker's own, or else the one that most needs help, or NULL at the end. */
static trispawn_status find_lane(cli_dealer *dealer, trispawn_context *context, cli_lane **best) {
    for (*best = NULL; !cli_dealer_stopped(dealer, 0);
         pthread_cond_wait(&dealer->changed, &dealer->lock)) {
        uint64_t most_need = 0;
        for (cli_lane *lane = dealer->lanes; lane < dealer->lanes + CLI_MAX_LANES; lane++) {
            if (lane->workers == 0)
                CLI_TRY(fill_lane(dealer, lane, context));
            uint64_t need = (undealt(lane) + lane->workers) / (lane->workers + 1);
            if (need > most_need || (need > 0 && lane->workers == 0)) {
                *best = lane;
                most_need = need;
            }
            if (need > 0 && lane->workers == 0)
                break;
        }
        if (*best || dealer->opened == dealer->parts)
            return TRISPAWN_OK;
    }
    return TRISPAWN_CANCELLED;
}

trispawn_status cli_deal(cli_dealer *dealer, trispawn_context *context, cli_lane **lane,
                         cli_lot *lot) {
    if (cli_dealer_stopped(dealer, 0))
        return TRISPAWN_CANCELLED;
    trispawn_status status = TRISPAWN_OK;
    cli_lane *own = *lane;
    pthread_mutex_lock(&dealer->lock);
    if (!own || undealt(own) == 0) {
        if (own && --own->workers == 0)
            pthread_cond_broadcast(&dealer->changed);
        status = find_lane(dealer, context, &own);
        if (own)
            own->workers++;
    }
    *lane = own;
    *lot = (cli_lot){0};
    if (own) {
        *lot = (cli_lot){&own->part, &own->turns, own->part.first + own->dealt,
                         (uint32_t)CLI_MIN(undealt(own), dealer->lot_pictures)};
        own->dealt += lot->count;
    }
    pthread_mutex_unlock(&dealer->lock);
    return status;
}
