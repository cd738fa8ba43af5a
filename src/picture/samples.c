/* Brings a decoder's samples to 8-bit RGBA with straight alpha, in place. */
#include "picture/decode.h"

void ts_unpremultiply(const ts_picture_file *file, trispawn_picture *picture) {
    uint32_t full = ts_full_sample(file->wide);
    for (size_t at = 0; file->premultiplied && at < ts_pixel_count(picture) * 4; at += 4) {
        uint32_t alpha = ts_sample(picture->pixels, file->wide, at + 3);
        for (size_t c = 0; c < 3 && alpha > 0 && alpha < full; c++) {
            uint32_t color = TS_MIN(ts_sample(picture->pixels, file->wide, at + c), alpha);
            ts_set_sample(picture->pixels, file->wide, at + c, (color * full + alpha / 2) / alpha);
        }
    }
}

static void keep_high_bytes(trispawn_picture *picture) {
    size_t samples = ts_pixel_count(picture) * 4;
    uint32_t color_bits = 0;
    for (size_t i = 0; i < samples; i++) {
        uint32_t sample = ts_sample(picture->pixels, true, i);
        color_bits |= i % 4 < 3 ? sample : 0;
        picture->pixels[i] = (uint8_t)(sample >> 8);
    }
    picture->faint = color_bits > 0 && color_bits < 256;
    uint8_t *shrunk = realloc(picture->pixels, samples);
    picture->pixels = shrunk ? shrunk : picture->pixels;
}

/* With no profile to say how they print, each ink is taken for a perfect filter. */
static void mix_inks(trispawn_picture *picture) {
    uint8_t *pixel = picture->pixels;
    for (size_t count = ts_pixel_count(picture); count > 0; count--, pixel += 4) {
        for (int c = 0; c < 3; c++)
            pixel[c] = (uint8_t)((pixel[c] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

void ts_reduce_to_rgba8(const ts_picture_file *file, trispawn_picture *picture) {
    if (file->wide)
        keep_high_bytes(picture);
    if (file->cmyk)
        mix_inks(picture);
}
