/* Cameras store the sensor's rows, and an Exif tag that says how a viewer must turn them. */
#include <stdlib.h>

#include "picture/decode.h"

enum { TIFF_ENTRY_BYTES = 12, ORIENTATION_TAG = 0x112 };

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

trispawn_status ts_turn_upright(const ts_picture_file *file, trispawn_picture *picture) {
    if (file->orientation < 2)
        return TRISPAWN_OK;
    uint8_t *turned = malloc(ts_pixel_bytes(picture));
    if (!turned)
        return ts_no_memory_for(file);
    uint32_t width = picture->width, height = picture->height, mirror = (file->orientation - 1) % 4;
    bool transpose = file->orientation > 4, flip_x = mirror == 1 || mirror == 2,
         flip_y = mirror >= 2;
    picture->width = transpose ? height : width;
    picture->height = transpose ? width : height;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            size_t to_x = transpose ? y : x, to_y = transpose ? x : y;
            to_x = flip_x ? picture->width - 1 - to_x : to_x;
            to_y = flip_y ? picture->height - 1 - to_y : to_y;
            memcpy(turned + (to_y * picture->width + to_x) * 4,
                   picture->pixels + (y * width + x) * 4, 4);
        }
    free(picture->pixels);
    picture->pixels = turned;
    return TRISPAWN_OK;
}
