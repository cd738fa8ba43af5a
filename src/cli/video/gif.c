/* Animated GIF, through giflib. The frames are drawn twice, first for their palette, so memory does
 * not grow with their number. Colours are not dithered, so flat stays flat; alpha is. */
#include <gif_lib.h>
#include <stdlib.h>

#include "cli/video/palette.h"
#include "cli/video/video.h"

enum { CLEAR = CLI_PALETTE_COLORS }; /* the entry that paints nothing */

typedef struct gif {
    const trispawn_frame *frame;
    cli_clock clock;
    uint64_t taken, next; /* frames so far, and the next to show */
    int loss;             /* 100 less the quality */
    cli_sink sink;
    trispawn_status status;
    cli_bytes held; /* giflib writes 255 bytes at a time */
    GifFileType *file;
    cli_palette palette;
    uint8_t *shown, *entries; /* [height][width]: what a player shows by now, and the next frame */
} gif;

static int hold_bytes(GifFileType *file, const GifByteType *data, int bytes) {
    gif *self = file->UserData;
    if (self->status == TRISPAWN_OK)
        self->status = cli_append(&self->held, data, (size_t)bytes);
    return bytes;
}

/* giflib can fail only for want of memory. */
static trispawn_status flush(gif *self, bool coded) {
    size_t bytes = self->held.count;
    self->held.count = 0;
    TS_TRY(coded ? self->status : cli_no_memory());
    trispawn_status status = cli_sink_write(&self->sink, self->held.data, bytes);
    return status ? cli_fail(status, "%s", trispawn_last_error(self->sink.context)) : status;
}

static trispawn_status count_colors(void *user, const void *pixels, size_t bytes) {
    gif *self = user;
    cli_count_colors(&self->palette, pixels, bytes / self->frame->channels, self->frame->channels);
    return TRISPAWN_OK;
}

TS_INLINE int distance(const uint8_t *a, const uint8_t *b) {
    int red = a[0] - b[0], green = a[1] - b[1], blue = a[2] - b[2];
    return red * red + green * green + blue * blue;
}

static int error_of(const gif *self, uint8_t entry, const uint8_t *pixel) {
    return entry == CLEAR ? INT32_MAX : distance(self->palette.colors[entry], pixel);
}

/* Bayer's matrix of 16 by 16, from 0 to 254. */
static uint32_t threshold_at(uint32_t x, uint32_t y) {
    uint32_t rank = 0;
    for (int bit = 0; bit < 4; bit++)
        rank = rank << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    return rank * 255 / 256;
}

/* The rim of a solid shape is cut, since dithering would fray it. */
static bool is_clear(const trispawn_frame *frame, const uint8_t *alpha, uint32_t x, uint32_t y) {
    const ptrdiff_t row = 4 * (ptrdiff_t)frame->width;
    if (*alpha == 0)
        return true;
    bool is_rim = (x > 0 && alpha[-4] == 255) || (x + 1 < frame->width && alpha[4] == 255) ||
                  (y > 0 && alpha[-row] == 255) || (y + 1 < frame->height && alpha[row] == 255);
    return *alpha <= (is_rim ? 127 : threshold_at(x, y));
}

/* How far a pixel stands out from both its neighbours, across and down. That hides its error. */
static int contrast_at(const trispawn_frame *frame, const uint8_t *pixel, uint32_t x, uint32_t y) {
    const size_t step = frame->channels, row = step * frame->width;
    int sum = 0;
    if (x > 0 && x + 1 < frame->width)
        sum += TS_MIN(distance(pixel, pixel - step), distance(pixel, pixel + step));
    if (y > 0 && y + 1 < frame->height)
        sum += TS_MIN(distance(pixel, pixel - row), distance(pixel, pixel + row));
    return sum;
}

/* Runs code best, and then a few colours. So if it is near enough, the entry on the left is taken
 * again, or the pixel is left as it shows, or it gets a coarse colour. A colour of the palette, as
 * a background's is, allows no error. */
static uint8_t choose_entry(const gif *self, const uint8_t *pixel, uint32_t x, uint32_t y,
                            uint8_t left) {
    const int loss = self->loss;
    const uint32_t cell = cli_palette_cell_of(pixel);
    uint8_t nearest = self->palette.nearest[cell], coarse = self->palette.coarse[cell],
            shown = self->shown[(size_t)y * self->frame->width + x];
    int least = error_of(self, nearest, pixel);
    int most = least ? least + loss * loss / 5 : 0;
    int of_left = error_of(self, left == CLEAR ? shown : left, pixel);
    int hidden = least && of_left > most ? loss * contrast_at(self->frame, pixel, x, y) : 0;
    most += TS_MIN(hidden, 6 * loss * loss);
    if (of_left <= most)
        return left;
    if (least && error_of(self, shown, pixel) <= most)
        return CLEAR;
    return error_of(self, coarse, pixel) < least + hidden ? coarse : nearest;
}

/* Sets the entries, and gives the box x0, y0, x1, y1 of what must be painted. A frame with alpha is
 * painted whole, on a cleared canvas. */
static void quantize(gif *self, const uint8_t *pixel, uint32_t box[4]) {
    const uint32_t width = self->frame->width, channels = self->frame->channels;
    for (uint32_t y = 0; y < self->frame->height; y++) {
        uint8_t *shown = self->shown + (size_t)y * width,
                *entries = self->entries + (size_t)y * width;
        for (uint32_t x = 0, left = CLEAR; x < width; left = entries[x++], pixel += channels) {
            bool clear = channels == 4 && is_clear(self->frame, pixel + 3, x, y);
            entries[x] = clear ? CLEAR : choose_entry(self, pixel, x, y, (uint8_t)left);
            if (channels == 3 && (entries[x] == CLEAR || entries[x] == shown[x]))
                continue;
            shown[x] = channels == 3 ? entries[x] : CLEAR;
            box[0] = TS_MIN(box[0], x), box[1] = TS_MIN(box[1], y);
            box[2] = TS_MAX(box[2], x + 1), box[3] = y + 1;
        }
    }
}

static trispawn_status add_frame(gif *self, const uint8_t *pixels) {
    const trispawn_frame *frame = self->frame;
    uint32_t box[4] = {frame->width - 1, frame->height - 1, 0, 0};
    quantize(self, pixels, box);
    uint64_t start = cli_tick_of(&self->clock, self->next);
    self->next = cli_next_shown(&self->clock, self->next);
    GraphicsControlBlock control = {
        frame->channels == 4 ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT, false,
        (int)TS_MAX(cli_tick_of(&self->clock, self->next) - start, self->clock.least), CLEAR};
    GifByteType extension[4];
    int width = TS_MAX((int)box[2] - (int)box[0], 1), height = TS_MAX((int)box[3] - (int)box[1], 1);
    bool coded = EGifPutExtension(self->file, GRAPHICS_EXT_FUNC_CODE,
                                  (int)EGifGCBToExtension(&control, extension), extension) &&
                 EGifPutImageDesc(self->file, (int)box[0], (int)box[1], width, height, false, NULL);
    for (size_t y = box[1]; coded && y < box[1] + (size_t)height; y++)
        coded = EGifPutLine(self->file, self->entries + y * frame->width + box[0], width);
    return flush(self, coded);
}

static trispawn_status take_frames(void *user, const void *pixels, size_t bytes) {
    gif *self = user;
    for (size_t at = 0; at < bytes; at += cli_picture_bytes(self->frame))
        if (self->taken++ == self->next)
            TS_TRY(add_frame(self, (const uint8_t *)pixels + at));
    return TRISPAWN_OK;
}

/* The file counts the repeats, and with no count it plays once. */
static trispawn_status put_head(gif *self, uint32_t plays) {
    GifColorType colors[256] = {{0}};
    memcpy(colors, self->palette.colors, sizeof self->palette.colors);
    uint32_t repeats = plays ? plays - 1 : 0;
    EGifSetGifVersion(self->file, true);
    bool coded = EGifPutScreenDesc(self->file, (int)self->frame->width, (int)self->frame->height, 8,
                                   CLEAR, &(ColorMapObject){256, 8, false, colors});
    if (coded && plays != 1)
        coded = EGifPutExtensionLeader(self->file, APPLICATION_EXT_FUNC_CODE) &&
                EGifPutExtensionBlock(self->file, 11, "NETSCAPE2.0") &&
                EGifPutExtensionBlock(self->file, 3,
                                      (uint8_t[]){1, (uint8_t)repeats, (uint8_t)(repeats >> 8)}) &&
                EGifPutExtensionTrailer(self->file);
    return flush(self, coded);
}

static trispawn_status encode(gif *self, const cli_video *video) {
    cli_series *series = video->series;
    size_t pixels = (size_t)self->frame->width * self->frame->height;
    self->shown = malloc(2 * pixels);
    self->file = EGifOpen(self, hold_bytes, NULL);
    if (!self->shown || !self->file)
        return cli_no_memory();
    self->entries = (uint8_t *)memset(self->shown, CLEAR, pixels) + pixels;
    self->loss = 100 - (int)video->quality;
    TS_TRY(cli_stream_frames(series, count_colors, self));
    double colors = CLI_PALETTE_COLORS * fmin(exp2((20 - self->loss) / 20.0), 1);
    cli_choose_colors(&self->palette, (uint32_t)colors, (uint32_t)colors / 7);
    TS_TRY(put_head(self, series->encode.plays));
    return cli_stream_frames(series, take_frames, self);
}

trispawn_status cli_write_gif(cli_video *video) {
    cli_series *series = video->series;
    gif *self = calloc(1, sizeof *self);
    if (!self)
        return cli_no_memory();
    self->frame = &series->requests.frame;
    self->clock = (cli_clock){100.0 / series->encode.fps, series->count, 2};
    trispawn_status status =
        cli_sink_open(&self->sink, series->call->context, series->folder, true);
    if (status == TRISPAWN_OK)
        status = encode(self, video);
    bool coded = self->file && EGifCloseFile(self->file, NULL);
    status = cli_sink_close(&self->sink, status == TRISPAWN_OK ? flush(self, coded) : status);
    free(self->held.data);
    free(self->shown);
    free(self);
    return status;
}
