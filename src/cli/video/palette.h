/* One palette for all the frames of a GIF. Colours that fill flat areas stay exact. */
#ifndef TS_CLI_VIDEO_PALETTE_H
#define TS_CLI_VIDEO_PALETTE_H

#include <stddef.h>
#include <stdint.h>

enum { CLI_PALETTE_COLORS = 255, CLI_PALETTE_CELLS = 64 * 64 * 64 };

/* A cube of colours, four levels a side. */
typedef struct cli_palette_cell {
    uint64_t count, sums[3];
    int64_t votes; /* for the colour that may be most of them (Boyer and Moore) */
    uint32_t favourite;
} cli_palette_cell;

/* Start it as zeros. */
typedef struct cli_palette {
    uint32_t count;
    uint8_t colors[CLI_PALETTE_COLORS][3];
    cli_palette_cell cells[CLI_PALETTE_CELLS];
    uint8_t nearest[CLI_PALETTE_CELLS]; /* the entry for each cell that has a count */
    uint8_t coarse[CLI_PALETTE_CELLS];  /* the same among a few of the entries */
    struct cli_palette_point {
        float color[3], weight;
        uint32_t cell;
    } points[CLI_PALETTE_CELLS];
} cli_palette;

static inline uint32_t cli_palette_cell_of(const uint8_t *rgb) {
    return (uint32_t)(rgb[0] >> 2 << 12 | rgb[1] >> 2 << 6 | rgb[2] >> 2);
}

/* Takes note of interleaved pixels, but for those of alpha 0. */
void cli_count_colors(cli_palette *palette, const uint8_t *pixels, size_t count, size_t channels);
/* After the last of them. Of `most` colours, `few` are the coarse ones. */
void cli_choose_colors(cli_palette *palette, uint32_t most, uint32_t few);

#endif
