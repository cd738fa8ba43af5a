#include "draw/background/full_frame.h"

#include <string.h>

#include "core/picture.h"
#include "draw/pass.h"

static uint32_t level_of(float value) {
    return (uint32_t)(TS_MIN(value, 255) + 0.5f);
}

typedef struct row_round {
    ts_task_fn make_row;
    void *user;
    size_t first;
} row_round;

static void make_row_of_round(void *user, size_t index, uint32_t worker) {
    const row_round *round = user;
    round->make_row(round->user, round->first + index, worker);
}

/* In rounds of some hundredths of a second, between which the work can be cancelled. */
static trispawn_status make_rows(trispawn_context *context, size_t rows, size_t pixels_a_row,
                                 ts_task_fn make_row, void *user) {
    enum { ROUND_PIXELS = 1 << 21 };
    size_t step = (ROUND_PIXELS / pixels_a_row + 1) * context->threads;
    for (row_round round = {make_row, user, 0}; round.first < rows; round.first += step) {
        if (round.first > 0)
            TS_TRY(ts_progress(context, (double)round.first / (double)rows));
        ts_parallel_for(context, TS_MIN(step, rows - round.first), make_row_of_round, &round);
    }
    return TRISPAWN_OK;
}

/* ---- classic: channel c is x * cos(DOWN[c] * y / H) + y * sin(ACROSS[c] * x / W) ---- */

static const float DOWN[3] = {6, 8, 13}, ACROSS[3] = {9, 11, 8};

typedef struct waves {
    const trispawn_frame *frame;
    float (*across)[3]; /* [width]: the factors of y */
    float (*range)[2];  /* [height]: each row's least and greatest value */
    float least, gain;
    bool measuring;
} waves;

/* Green has its sine and cosine exchanged. */
static float wave(const float *frequencies, int channel, uint32_t place, uint32_t side, bool sine) {
    float sin_cos[2];
    trispawn_sincos_degrees(frequencies[channel] * 57.29578f * (float)place / (float)side, sin_cos,
                            sin_cos + 1);
    return sin_cos[sine == (channel == 1)];
}

static void waves_row(void *user, size_t y, uint32_t worker) {
    (void)worker;
    const waves *w = user;
    float down[3], least = INFINITY, greatest = -INFINITY;
    for (int c = 0; c < 3; c++)
        down[c] = wave(DOWN, c, (uint32_t)y, w->frame->height, false);
    for (uint32_t x = 0; x < w->frame->width; x++) {
        uint32_t packed = 255u << 24;
        for (int c = 0; c < 3; c++) {
            float value = (float)x * down[c] + (float)y * w->across[x][c];
            least = TS_MIN(least, value);
            greatest = TS_MAX(greatest, value);
            packed |= level_of((value - w->least) * w->gain) << 8 * c;
        }
        if (!w->measuring)
            ts_write_pixel(w->frame, 0, x, y, (int32_t)packed);
    }
    w->range[y][0] = least;
    w->range[y][1] = greatest;
}

trispawn_status ts_make_classic(trispawn_context *context, const trispawn_frame *frame) {
    waves w = {.frame = frame, .measuring = true};
    TS_TRY(ts_reserve(context, TS_USE_DRAW_WORKERS, TS_SPACE_HOST,
                      frame->width * sizeof w.across[0] + frame->height * sizeof w.range[0],
                      &w.across));
    w.range = (void *)(w.across + frame->width);
    /* Green and blue subtract their second term. */
    for (uint32_t x = 0; x < frame->width; x++)
        for (int c = 0; c < 3; c++)
            w.across[x][c] = (c ? -1.0f : 1.0f) * wave(ACROSS, c, x, frame->width, true);
    TS_TRY(make_rows(context, frame->height, frame->width, waves_row, &w));
    float greatest = 0; /* the first pixel's value */
    for (uint32_t y = 0; y < frame->height; y++) {
        w.least = TS_MIN(w.least, w.range[y][0]);
        greatest = TS_MAX(greatest, w.range[y][1]);
    }
    w.gain = greatest > w.least ? 180 / (greatest - w.least) : 0;
    w.measuring = false;
    return make_rows(context, frame->height, frame->width, waves_row, &w);
}

/* ---- a picture, through a tent filter that is a pixel wide in the coarser of the two ---- */

typedef struct stretch {
    const trispawn_picture *picture;
    const trispawn_frame *frame;
    double window[2]; /* the width and height of the picture's middle part that fills the frame */
    float (*rows)[4]; /* [threads][picture->width], premultiplied */
} stretch;

typedef struct tent {
    double centre, falloff;
    size_t first, end;
} tent;

static tent tent_at(size_t place, uint32_t side, double window, uint32_t picture_side) {
    double ratio = window / side, radius = TS_MAX(ratio, 1);
    tent t = {.centre = ((double)place + 0.5) * ratio - 0.5 + (picture_side - window) / 2,
              .falloff = 1 / radius};
    t.first = (size_t)TS_MAX(t.centre - radius + 1, 0);
    t.end = (size_t)TS_MIN(t.centre + radius + 1, picture_side);
    return t;
}

static float weight_at(tent t, size_t place) {
    return (float)TS_MAX(1 - fabs((double)place - t.centre) * t.falloff, 0);
}

/* Leaves the weighted sum of the picture's rows in `row`, and returns the sum of the weights. */
static float gather_rows(const stretch *s, size_t y, float (*row)[4]) {
    size_t width = s->picture->width;
    tent t = tent_at(y, s->frame->height, s->window[1], s->picture->height);
    float total = 0;
    memset(row, 0, width * sizeof row[0]);
    for (size_t source = t.first; source < t.end; source++) {
        float weight = weight_at(t, source);
        const uint8_t *pixel = s->picture->pixels + source * width * 4;
        for (size_t x = 0; x < width; x++, pixel += 4) {
            float share = weight * (float)(s->frame->channels == 4 ? pixel[3] : 255);
            for (int c = 0; c < 3; c++)
                row[x][c] += share * (float)pixel[c];
            row[x][3] += share;
        }
        total += weight;
    }
    return total;
}

static void stretch_row(void *user, size_t y, uint32_t worker) {
    const stretch *s = user;
    float(*row)[4] = s->rows + (size_t)worker * s->picture->width;
    float row_total = gather_rows(s, y, row);
    for (size_t x = 0; x < s->frame->width; x++) {
        tent t = tent_at(x, s->frame->width, s->window[0], s->picture->width);
        float sum[4] = {0}, total = 0;
        for (size_t source = t.first; source < t.end; source++) {
            float weight = weight_at(t, source);
            for (int c = 0; c < 4; c++)
                sum[c] += weight * row[source][c];
            total += weight;
        }
        uint32_t alpha = level_of(sum[3] / (total * row_total)), packed = alpha << 24;
        for (int c = 0; c < 3 && alpha; c++)
            packed |= level_of(sum[c] / sum[3]) << 8 * c;
        ts_write_pixel(s->frame, 0, x, y, (int32_t)packed);
    }
}

trispawn_status ts_resample_picture(trispawn_context *context, const trispawn_picture *picture,
                                    trispawn_scaling scaling, const trispawn_frame *frame) {
    stretch s = {picture, frame, {picture->width, picture->height}, NULL};
    if (scaling == TRISPAWN_SCALING_KEEP) {
        s.window[0] = TS_MIN(s.window[0], (double)picture->height * frame->width / frame->height);
        s.window[1] = TS_MIN(s.window[1], (double)picture->width * frame->height / frame->width);
    }
    TS_TRY(ts_reserve(context, TS_USE_DRAW_WORKERS, TS_SPACE_HOST,
                      (size_t)context->threads * picture->width * sizeof s.rows[0], &s.rows));
    size_t gathered = (size_t)picture->width * (picture->height / frame->height + 1);
    return make_rows(context, frame->height, gathered + frame->width, stretch_row, &s);
}
