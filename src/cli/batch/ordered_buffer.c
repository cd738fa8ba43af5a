#include "cli/batch/ordered_buffer.h"

enum { WRITE_BYTES = 128 << 10, MAX_HELD_BYTES = 64 << 20 };

trispawn_status cli_ordered_flush(cli_ordered_buffer *buffer) {
    size_t bytes = buffer->held.count;
    buffer->held.count = 0;
    TS_TRY(cli_await_turn(buffer->item->turns, cli_turn_of(buffer->item)));
    return bytes > 0 ? cli_sink_write(&buffer->sink, buffer->held.data, bytes) : TRISPAWN_OK;
}

trispawn_status cli_ordered_write(cli_ordered_buffer *buffer, const void *data, size_t bytes) {
    size_t total = buffer->held.count + bytes;
    if (total > MAX_HELD_BYTES ||
        (total > WRITE_BYTES && cli_has_turn(buffer->item->turns, cli_turn_of(buffer->item)))) {
        TS_TRY(cli_ordered_flush(buffer));
        if (bytes > WRITE_BYTES / 4)
            return cli_sink_write(&buffer->sink, data, bytes);
    }
    return cli_append(&buffer->held, data, bytes);
}
