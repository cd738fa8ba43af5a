#include "draw/raster/mipmap.h"

#include "core/picture.h"

/* Each texel of the smaller level is the mean of the part of the larger that it covers. */
static void halve(const uint32_t *from, uint32_t width, uint32_t height, uint32_t *to) {
    const uint64_t columns = (width + 1) / 2, rows = (height + 1) / 2,
                   area = (uint64_t)width * height;
    for (uint64_t row = 0; row < rows; row++)
        for (uint64_t column = 0; column < columns; column++, to++) {
            uint64_t sums[4] = {0};
            for (uint64_t y = row * height / rows; y * rows < (row + 1) * height; y++)
                for (uint64_t x = column * width / columns; x * columns < (column + 1) * width;
                     x++) {
                    uint64_t weight = (TS_MIN((y + 1) * rows, (row + 1) * height) -
                                       TS_MAX(y * rows, row * height)) *
                                      (TS_MIN((x + 1) * columns, (column + 1) * width) -
                                       TS_MAX(x * columns, column * width));
                    for (int c = 0; c < 4; c++)
                        sums[c] += weight * (from[y * width + x] >> 8 * c & 255);
                }
            *to = 0;
            for (int c = 0; c < 4; c++)
                *to |= (uint32_t)((sums[c] + area / 2) / area) << 8 * c;
        }
}

/* A spare row follows the last level, for a filter to read and give no weight. */
size_t ts_mipmap_texels(uint32_t width, uint32_t height) {
    size_t count = 3 + width;
    for (; width > 1 || height > 1; width = (width + 1) / 2, height = (height + 1) / 2)
        count += (size_t)width * height;
    return count;
}

/* Colours are multiplied by alpha first, so that those of clear texels leave no fringe. */
void ts_make_mipmap(const void *source, uint32_t *texels) {
    const trispawn_picture *picture = source;
    uint32_t width = picture->width, height = picture->height;
    memset(texels, 0, ts_mipmap_texels(width, height) * sizeof *texels);
    const uint8_t *pixel = picture->pixels;
    for (size_t i = 0; i < (size_t)width * height; i++, pixel += 4)
        for (int c = 0; c < 4; c++)
            texels[i] |= ((c < 3 ? pixel[c] : 255u) * pixel[3] + 127) / 255 << 8 * c;
    for (; width > 1 || height > 1; width = (width + 1) / 2, height = (height + 1) / 2) {
        halve(texels, width, height, texels + (size_t)width * height);
        texels += (size_t)width * height;
    }
}

trispawn_status ts_find_texture(trispawn_context *context, trispawn_memory backend, uint32_t layer,
                                const trispawn_picture *picture, ts_style *style) {
    bool cimg = ts_is_cimg(style->rule);
    size_t count = cimg ? (size_t)picture->width * picture->height
                        : ts_mipmap_texels(picture->width, picture->height);
    return ts_cached_table(context, TS_USE_DRAW_TEXTURE + layer, backend,
                           picture->hash << 2 | (cimg ? 3 : 1), count,
                           cimg ? ts_copy_pixels : ts_make_mipmap, picture, &style->texture.texels);
}
