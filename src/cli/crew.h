/* What a worker asks of the crew that it belongs to. */
#ifndef CLI_CREW_H
#define CLI_CREW_H

#include "cli/series.h"

typedef struct cli_crew cli_crew;
typedef struct cli_lane cli_lane;

typedef struct cli_chunk {
    cli_crew *crew;
    cli_lane *lane;
    cli_part *part; /* shared with the part's other chunks: only the last may change it */
    uint64_t first;
    uint32_t count;
} cli_chunk;

static inline bool cli_ends_part(const cli_chunk *chunk) {
    return chunk->first - chunk->part->first + chunk->count == chunk->part->count;
}

/* Replaces `chunk` with the next to make, whose count is 0 if there is none. */
trispawn_status cli_next_chunk(cli_chunk *chunk, trispawn_context *context);

/* It is a chunk's turn to append to its part's files once all before it have passed theirs on. */
bool cli_has_turn(const cli_chunk *chunk);
trispawn_status cli_await_turn(const cli_chunk *chunk);
void cli_pass_turn(const cli_chunk *chunk);

/* Counts a finished chunk, which was `made` or else found. */
void cli_count_chunk(const cli_chunk *chunk, bool made);

/* A trispawn_progress_fn that cancels once a signal or another worker's failure stops the crew. */
int cli_crew_stopped(void *crew, double done);

/* Reports a failure, unless one came before it, and stops the crew. */
void cli_stop_crew(cli_crew *crew, const trispawn_context *context, trispawn_status status);

/* worker.c: makes chunks of up to `most` pictures until none is left. */
void cli_work(cli_crew *crew, const cli_series *series, const trispawn_context_desc *desc,
              uint32_t most);

#endif
