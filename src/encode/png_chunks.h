/* PNG's container: the chunks around the pixels, and the recipe that one of them carries. */
#ifndef TS_ENCODE_PNG_CHUNKS_H
#define TS_ENCODE_PNG_CHUNKS_H

#include "core/context.h"

TS_BEGIN_C

#define TS_PNG_SIGNATURE "\x89PNG\r\n\x1A\n"
#define TS_PNG_RECIPE_KEYWORD "trispawn"

enum {
    TS_PNG_SIGNATURE_BYTES = 8,
    TS_PNG_CHUNK_BYTES = 12, /* what a chunk adds to its data: length, type and CRC */
    TS_PNG_TAIL_BYTES = TS_PNG_CHUNK_BYTES
};

/* The head is all that comes before the first IDAT chunk. `recipe` may be NULL. */
size_t ts_png_head_bytes(const char *recipe);
void ts_png_write_head(uint8_t *to, const trispawn_frame *frame, const char *recipe);
void ts_png_write_tail(uint8_t *to);

/* Writes a chunk's length, type and CRC around the data at chunk + 8, and returns its end. */
uint8_t *ts_png_seal_chunk(uint8_t *chunk, const char *type, size_t data_bytes);

TS_END_C

#endif
