/* Lets several threads append to one file in order. A turn is named by the number of pictures that
 * come before it. */
#ifndef CLI_BATCH_TURNS_H
#define CLI_BATCH_TURNS_H

#include <pthread.h>
#include <stdatomic.h>

#include "cli/cli.h"

typedef struct cli_turns {
    _Atomic uint64_t passed;
    bool cancelled;
    pthread_mutex_t lock;
    pthread_cond_t changed;
} cli_turns;

#define CLI_TURNS_INIT                                                                             \
    { .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER }

static inline bool cli_has_turn(const cli_turns *turns, uint64_t turn) {
    return turns->passed == turn;
}

/* Gives TRISPAWN_CANCELLED if the turn will never come. */
trispawn_status cli_await_turn(cli_turns *turns, uint64_t turn);
void cli_pass_turn(cli_turns *turns, uint64_t pictures);
void cli_cancel_turns(cli_turns *turns);

#endif
