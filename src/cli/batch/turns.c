#include "cli/batch/turns.h"

trispawn_status cli_await_turn(cli_turns *turns, uint64_t turn) {
    pthread_mutex_lock(&turns->lock);
    while (!cli_has_turn(turns, turn) && !turns->cancelled)
        pthread_cond_wait(&turns->changed, &turns->lock);
    pthread_mutex_unlock(&turns->lock);
    return cli_has_turn(turns, turn) ? TRISPAWN_OK : TRISPAWN_CANCELLED;
}

void cli_pass_turn(cli_turns *turns, uint64_t pictures) {
    pthread_mutex_lock(&turns->lock);
    turns->passed += pictures;
    pthread_cond_broadcast(&turns->changed);
    pthread_mutex_unlock(&turns->lock);
}

void cli_cancel_turns(cli_turns *turns) {
    pthread_mutex_lock(&turns->lock);
    turns->cancelled = true;
    pthread_cond_broadcast(&turns->changed);
    pthread_mutex_unlock(&turns->lock);
}
