/* What a file says that its samples mean. */
#ifndef TS_PICTURE_COLOR_SPACE_H
#define TS_PICTURE_COLOR_SPACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* CIE chromaticities. */
typedef struct ts_primaries {
    struct {
        double x, y;
    } white, red, green, blue;
} ts_primaries;

typedef enum ts_transfer { TS_TRANSFER_SRGB, TS_TRANSFER_PQ, TS_TRANSFER_HLG } ts_transfer;

/* A part that is 0 is sRGB's. */
typedef struct ts_color_space {
    uint8_t *icc; /* a profile from malloc, which overrides the rest */
    size_t icc_bytes;
    ts_primaries primaries;
    double gamma; /* the power that gives linear light, which overrides `transfer` */
    ts_transfer transfer;
    bool narrow_range; /* black is 16 and white 235, as in video */
} ts_color_space;

/* From the code points of ITU-T H.273, as in PNG's cICP and HEIF's nclx. */
void ts_set_cicp(ts_color_space *colors, uint32_t primaries, uint32_t transfer);

/* The light of a sample, both from 0 to 1, by any but an ICC profile. */
double ts_linear_light(const ts_color_space *colors, double sample);

/* The primaries, or sRGB's if it names none. */
ts_primaries ts_primaries_of(const ts_color_space *colors);

#endif
