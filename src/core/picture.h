#ifndef TS_CORE_PICTURE_H
#define TS_CORE_PICTURE_H

#include <stdbool.h>
#include <trispawn.h>

struct trispawn_picture {
    uint32_t width, height;
    bool opaque;     /* every alpha is 255 */
    bool later;      /* from a decoder that release 1.0 lacks */
    bool faint;      /* black only because its 16-bit colours are all below 256 */
    uint64_t hash;   /* of the size and the pixels, never 0: the key of what is derived from them */
    uint8_t *pixels; /* [height][width][4], straight alpha */
};

#endif
