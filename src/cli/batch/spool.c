#include "cli/batch/spool.h"

#include <stdlib.h>
#include <string.h>

enum { WRITE_BYTES = 128 << 10, MAX_HELD_BYTES = 64 << 20 };

trispawn_status cli_make_room(cli_bytes *bytes, size_t count) {
    if (count > bytes->capacity - bytes->count) {
        size_t capacity = CLI_MAX(bytes->count + count, 2 * bytes->capacity);
        char *grown = realloc(bytes->data, capacity);
        if (!grown)
            return cli_no_memory();
        bytes->data = grown;
        bytes->capacity = capacity;
    }
    return TRISPAWN_OK;
}

trispawn_status cli_append(cli_bytes *bytes, const void *data, size_t count) {
    if (count == 0)
        return TRISPAWN_OK;
    CLI_TRY(cli_make_room(bytes, count));
    memcpy(bytes->data + bytes->count, data, count);
    bytes->count += count;
    return TRISPAWN_OK;
}

trispawn_status cli_spool_flush(cli_spool *spool) {
    size_t bytes = spool->held.count;
    spool->held.count = 0;
    CLI_TRY(cli_await_turn(spool->lot->turns, cli_turn_of(spool->lot)));
    return bytes > 0 ? cli_sink_write(&spool->sink, spool->held.data, bytes) : TRISPAWN_OK;
}

trispawn_status cli_spool_write(cli_spool *spool, const void *data, size_t bytes) {
    size_t total = spool->held.count + bytes;
    if (total > MAX_HELD_BYTES ||
        (total > WRITE_BYTES && cli_has_turn(spool->lot->turns, cli_turn_of(spool->lot)))) {
        CLI_TRY(cli_spool_flush(spool));
        if (bytes > WRITE_BYTES / 4)
            return cli_sink_write(&spool->sink, data, bytes);
    }
    return cli_append(&spool->held, data, bytes);
}
