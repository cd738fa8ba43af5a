/* Cameras store the sensor's rows, and an Exif tag that says how a viewer must turn them. */
#include "picture/decode.h"

enum { TIFF_ENTRY_BYTES = 12, ORIENTATION_TAG = 0x112, TILE_SIDE = 128 };

static uint32_t tiff_number(const uint8_t *tiff, size_t at, int bytes) {
    uint32_t number = 0;
    for (int i = 0; i < bytes; i++)
        number = number << 8 | tiff[at + (size_t)(tiff[0] == 'M' ? i : bytes - 1 - i)];
    return number;
}

/* Exif is a TIFF file, whose first directory holds the tag. */
void ts_read_exif(ts_picture_file *file, const uint8_t *exif, size_t bytes) {
    size_t prefix = bytes >= 6 && memcmp(exif, "Exif\0", 6) == 0 ? 6 : 0;
    const uint8_t *tiff = exif + prefix;
    bytes -= prefix;
    size_t at = bytes >= 8 ? tiff_number(tiff, 4, 4) : bytes;
    uint32_t entries = at + 2 <= bytes ? tiff_number(tiff, at, 2) : 0;
    for (at += 2; entries > 0 && at + TIFF_ENTRY_BYTES <= bytes;
         at += TIFF_ENTRY_BYTES, entries--) {
        uint32_t value = tiff_number(tiff, at + 8, 2);
        if (tiff_number(tiff, at, 2) == ORIENTATION_TAG && value >= 1 && value <= 8)
            file->orientation = value;
    }
}

typedef struct turning {
    const uint32_t *corner;   /* the stored pixel that goes to the top left */
    ptrdiff_t step_x, step_y; /* from a stored pixel to those that go right of it and below it */
    uint32_t *turned;
    size_t width, height; /* once turned */
} turning;

/* A tile at a time, so that the columns that a quarter turn reads stay in the cache. */
static void turn_band(void *user, size_t band, uint32_t worker) {
    (void)worker;
    const turning turn = *(const turning *)user;
    size_t top = band * TILE_SIDE, bottom = TS_MIN(top + TILE_SIDE, turn.height);
    for (size_t left = 0; left < turn.width; left += TILE_SIDE)
        for (size_t y = top; y < bottom; y++)
            for (size_t x = left; x < TS_MIN(left + TILE_SIDE, turn.width); x++)
                turn.turned[y * turn.width + x] =
                    turn.corner[(ptrdiff_t)x * turn.step_x + (ptrdiff_t)y * turn.step_y];
}

trispawn_status ts_turn_upright(const ts_picture_file *file, trispawn_picture *picture) {
    if (file->orientation < 2)
        return TRISPAWN_OK;
    ptrdiff_t width = picture->width, height = picture->height;
    turning turn = {(const uint32_t *)picture->pixels, 1, width, NULL, width, height};
    if (file->orientation > 4)
        turn = (turning){turn.corner, width, 1, NULL, height, width};
    uint32_t mirror = (file->orientation - 1) % 4;
    if (mirror == 1 || mirror == 2) {
        turn.corner += turn.step_x * (ptrdiff_t)(turn.width - 1);
        turn.step_x = -turn.step_x;
    }
    if (mirror >= 2) {
        turn.corner += turn.step_y * (ptrdiff_t)(turn.height - 1);
        turn.step_y = -turn.step_y;
    }
    turn.turned = malloc(ts_pixel_count(picture) * sizeof *turn.turned);
    if (!turn.turned)
        return ts_no_memory_for(file);
    ts_parallel_for(file->context, TS_CEIL_DIV(turn.height, TILE_SIDE), turn_band, &turn);
    free(picture->pixels);
    picture->pixels = (uint8_t *)turn.turned;
    picture->width = (uint32_t)turn.width;
    picture->height = (uint32_t)turn.height;
    return TRISPAWN_OK;
}
