/* Pictures to encode, and checks of the files by libpng. */
#ifndef TESTS_ENCODED_H
#define TESTS_ENCODED_H

#include "support.h"

typedef enum pattern {
    PATTERN_ONE_COLOR,
    PATTERN_NOISE,
    PATTERN_SHAPES,   /* flat colours whose edges drift from row to row */
    PATTERN_GRADIENT, /* wants a filter */
    PATTERN_TWO_COLORS,
    PATTERN_SKEWED, /* byte k has odds of 2^-k, so Huffman's lengths pass the limit */
    PATTERN_MIXED,  /* every 40 rows another of the above */
    PATTERN_COUNT
} pattern;

trispawn_frame shape_of(uint32_t width, uint32_t height, uint32_t channels, uint32_t count);

/* [count][height][width][channels], which the caller frees. */
uint8_t *make_pixels(const trispawn_frame *shape, pattern kind, uint64_t seed);

/* Allocates `frame` in its memory and layout, with `padding` in each pitch and ending with its last
 * pixel, and puts `pixels` in it. */
trispawn_buffer *place_pixels(trispawn_context *context, trispawn_frame *frame, size_t padding,
                              const uint8_t *pixels);

typedef struct encoded {
    uint32_t count;
    struct encoded_file {
        uint8_t *data;
        size_t bytes;
    } * files;
} encoded;

encoded encode_all(trispawn_context *context, const trispawn_encode_desc *desc,
                   const trispawn_frame *frame);
void free_encoded(encoded *all);
void assert_same_files(const encoded *a, const encoded *b);

/* Every file must decode in libpng, with no warning, to its picture of `pixels`. */
void assert_decodes_to(const encoded *all, const trispawn_frame *shape, const uint8_t *pixels);

/* Registers a test that runs in a new, empty working folder. */
#define test_in_folder(test)                                                                       \
    cmocka_unit_test_setup_teardown(test, enter_scratch_folder, leave_scratch_folder)
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

void write_file(const char *path, const void *data, size_t bytes);

#endif
