/* The box of colours with the most error is halved until there are enough, and then Lloyd's
 * algorithm settles them. */
#include "cli/video/palette.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef struct cli_palette_point point;

typedef struct cluster {
    uint32_t first, end; /* its points, while it is a box */
    double weight, sums[3], squares[3];
} cluster;

void cli_count_colors(cli_palette *palette, const uint8_t *pixels, size_t count, size_t channels) {
    for (size_t i = 0, run; i < count; i += run, pixels += run * channels) {
        for (run = 1; i + run < count && !memcmp(pixels, pixels + run * channels, 3) &&
                      pixels[channels - 1] == pixels[(run + 1) * channels - 1];)
            run++;
        if (channels == 4 && pixels[3] == 0)
            continue;
        cli_palette_cell *cell = &palette->cells[cli_palette_cell_of(pixels)];
        uint32_t color = (uint32_t)(pixels[0] | pixels[1] << 8 | pixels[2] << 16);
        cell->count += run;
        for (int c = 0; c < 3; c++)
            cell->sums[c] += run * pixels[c];
        cell->votes += color == cell->favourite ? (int64_t)run : -(int64_t)run;
        cell->favourite = cell->votes < 0 ? color : cell->favourite;
        cell->votes = cell->votes < 0 ? -cell->votes : cell->votes;
    }
}

static bool is_flat(const cli_palette_cell *cell) {
    return (uint64_t)cell->votes > cell->count / 4;
}

/* A rare colour weighs more than its share, or sparks would lose theirs to the sky. */
static uint32_t list_points(cli_palette *palette) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < CLI_PALETTE_CELLS; i++) {
        const cli_palette_cell *cell = &palette->cells[i];
        point *own = &palette->points[count];
        count += cell->count > 0;
        own->cell = i;
        own->weight = sqrtf((float)cell->count * sqrtf((float)cell->count));
        for (int c = 0; c < 3 && cell->count; c++)
            own->color[c] = is_flat(cell) ? (float)(cell->favourite >> 8 * c & 255)
                                          : (float)cell->sums[c] / (float)cell->count;
    }
    return count;
}

static void join(cluster *to, const point *one) {
    to->weight += one->weight;
    for (int c = 0; c < 3; c++) {
        to->sums[c] += (double)one->weight * one->color[c];
        to->squares[c] += (double)one->weight * one->color[c] * one->color[c];
    }
}

static cluster box_of(const point *points, uint32_t first, uint32_t end) {
    cluster box = {.first = first, .end = end};
    for (uint32_t i = first; i < end; i++)
        join(&box, &points[i]);
    return box;
}

static uint32_t split_boxes(point *points, uint32_t count, cluster *boxes, uint32_t most) {
    uint32_t made = 1;
    for (boxes[0] = box_of(points, 0, count); made < most; made++) {
        cluster *worst = NULL;
        double largest = 0;
        int axis = 0;
        for (cluster *box = boxes; box < boxes + made; box++)
            for (int c = 0; c < 3 && box->end - box->first > 1; c++) {
                double error = box->squares[c] - box->sums[c] * box->sums[c] / box->weight;
                if (error > largest)
                    worst = box, largest = error, axis = c;
            }
        uint32_t middle = worst ? worst->first : 0;
        for (uint32_t i = middle; worst && i < worst->end; i++)
            if (points[i].color[axis] < worst->sums[axis] / worst->weight) {
                point lower = points[i];
                points[i] = points[middle];
                points[middle++] = lower;
            }
        if (!worst || middle == worst->first || middle == worst->end)
            break;
        boxes[made] = box_of(points, middle, worst->end);
        *worst = box_of(points, worst->first, middle);
    }
    return made;
}

static uint8_t nearest_to(const cli_palette *palette, const float *color) {
    uint32_t best = UINT32_MAX;
    for (uint32_t i = 0; i < palette->count; i++) {
        uint32_t distance = 0;
        for (int c = 0; c < 3; c++) {
            int step = palette->colors[i][c] - (int)(color[c] + 0.5f);
            distance += (uint32_t)(step * step);
        }
        best = (distance << 8 | i) < best ? distance << 8 | i : best;
    }
    return (uint8_t)best;
}

/* An entry is its cluster's mean, or a flat colour that is much of the cluster. */
static void settle(cli_palette *palette, uint32_t count, cluster *clusters) {
    const point *heaviest[CLI_PALETTE_COLORS] = {NULL};
    memset(clusters, 0, palette->count * sizeof *clusters);
    for (const point *one = palette->points; one < palette->points + count; one++) {
        uint8_t entry = palette->nearest[one->cell];
        join(&clusters[entry], one);
        heaviest[entry] =
            heaviest[entry] && heaviest[entry]->weight >= one->weight ? heaviest[entry] : one;
    }
    for (uint32_t i = 0; i < palette->count; i++) {
        const point *main = heaviest[i];
        bool exact =
            main && is_flat(&palette->cells[main->cell]) && 4 * main->weight > clusters[i].weight;
        for (int c = 0; c < 3 && main; c++)
            palette->colors[i][c] =
                (uint8_t)((exact ? main->color[c] : clusters[i].sums[c] / clusters[i].weight) +
                          0.5);
    }
    for (const point *one = palette->points; one < palette->points + count; one++)
        palette->nearest[one->cell] = nearest_to(palette, one->color);
}

static void choose(cli_palette *palette, uint32_t count, uint32_t most) {
    enum { ROUNDS = 4 };
    cluster clusters[CLI_PALETTE_COLORS];
    palette->count = split_boxes(palette->points, count, clusters, most);
    for (uint32_t i = 0; i < palette->count; i++)
        for (uint32_t k = clusters[i].first; k < clusters[i].end; k++)
            palette->nearest[palette->points[k].cell] = (uint8_t)i;
    for (int round = 0; round < ROUNDS; round++)
        settle(palette, count, clusters);
}

void cli_choose_colors(cli_palette *palette, uint32_t most, uint32_t few) {
    uint32_t count = list_points(palette);
    uint8_t coarse[CLI_PALETTE_COLORS][3], entries[CLI_PALETTE_COLORS];
    choose(palette, count, few);
    memcpy(coarse, palette->colors, sizeof coarse);
    memcpy(palette->coarse, palette->nearest, sizeof palette->coarse);
    choose(palette, count, most);
    for (uint32_t i = 0; i < CLI_PALETTE_COLORS; i++)
        entries[i] = nearest_to(palette, (float[]){coarse[i][0], coarse[i][1], coarse[i][2]});
    for (uint32_t i = 0; i < CLI_PALETTE_CELLS; i++)
        palette->coarse[i] = entries[palette->coarse[i]];
}
