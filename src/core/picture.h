#ifndef TS_CORE_PICTURE_H
#define TS_CORE_PICTURE_H

#include <stdbool.h>
#include <string.h>
#include <trispawn.h>

struct trispawn_picture {
    uint32_t width, height;
    bool opaque;     /* every alpha is 255 */
    bool faint;      /* black only because its 16-bit colours are all below 256 */
    uint64_t hash;   /* of the size and the pixels, never 0: the key of what is derived from them */
    uint8_t *pixels; /* [height][width][4], straight alpha */
};

/* A ts_table_fn for a picture's pixels as they are, with red in the low byte. */
static inline void ts_copy_pixels(const void *source, uint32_t *words) {
    const trispawn_picture *picture = source;
    memcpy(words, picture->pixels, (size_t)picture->width * picture->height * sizeof *words);
}

#endif
