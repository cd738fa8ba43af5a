#include <libdeflate.h>
#include <string.h>

#include "core/bytes.h"
#include "encode/png_chunks.h"

enum { IHDR_BYTES = 13, COLOR_RGB = 2, COLOR_RGBA = 6 };

/* iTXt's fields before the text: not compressed, no language, no translated keyword. */
static const char RECIPE_FIELDS[] = TS_PNG_RECIPE_KEYWORD "\0\0\0\0";

uint8_t *ts_png_seal_chunk(uint8_t *chunk, const char *type, size_t data_bytes) {
    ts_put_be32(chunk, (uint32_t)data_bytes);
    memcpy(chunk + 4, type, 4);
    ts_put_be32(chunk + 8 + data_bytes, libdeflate_crc32(0, chunk + 4, 4 + data_bytes));
    return chunk + TS_PNG_CHUNK_BYTES + data_bytes;
}

size_t ts_png_head_bytes(const char *recipe) {
    return TS_PNG_SIGNATURE_BYTES + TS_PNG_CHUNK_BYTES + IHDR_BYTES +
           (recipe ? TS_PNG_CHUNK_BYTES + sizeof RECIPE_FIELDS + strlen(recipe) : 0);
}

void ts_png_write_head(uint8_t *to, const trispawn_frame *frame, const char *recipe) {
    uint8_t header[IHDR_BYTES] = {[8] = 8, frame->channels == 4 ? COLOR_RGBA : COLOR_RGB};
    ts_put_be32(header, frame->width);
    ts_put_be32(header + 4, frame->height);
    to = mempcpy(to, TS_PNG_SIGNATURE, TS_PNG_SIGNATURE_BYTES);
    memcpy(to + 8, header, sizeof header);
    to = ts_png_seal_chunk(to, "IHDR", sizeof header);
    if (!recipe)
        return;
    /* The CRC takes the place of the terminator. */
    char *end = stpcpy(mempcpy(to + 8, RECIPE_FIELDS, sizeof RECIPE_FIELDS), recipe);
    ts_png_seal_chunk(to, "iTXt", (size_t)(end - (char *)(to + 8)));
}

void ts_png_write_tail(uint8_t *to) {
    ts_png_seal_chunk(to, "IEND", 0);
}
