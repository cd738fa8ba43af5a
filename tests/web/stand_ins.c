/* What the test of the pinned hashes needs, in a build that has no decoders and no cmocka. */
#include "picture/decode.h"
#include "support/support.h"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_TGA
#define STBI_NO_THREAD_LOCALS
#include <stb/stb_image.h>

trispawn_status __wrap_ts_decode_picture(ts_picture_file *file, trispawn_picture *picture) {
    int width = 0, height = 0, channels;
    uint8_t *pixels =
        stbi_load_from_memory(file->data, (int)file->bytes, &width, &height, &channels, 4);
    if (!pixels)
        return ts_bad_picture(file, TS_NO_PICTURE);
    picture->width = (uint32_t)width;
    picture->height = (uint32_t)height;
    if (file->measures)
        free(pixels);
    else
        picture->pixels = pixels;
    return file->measures ? TRISPAWN_CANCELLED : TRISPAWN_OK;
}

void _assert_int_equal(const LargestIntegralType a, const LargestIntegralType b,
                       const char *const file, const int line) {
    if (a == b)
        return;
    printf("%s:%d: an assertion failed\n", file, line);
    abort();
}
