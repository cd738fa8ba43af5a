/* Areas, boxes and masks of id maps, against a count of the pixels and a decoder of COCO's code. */
#include <stdlib.h>
#include <string.h>

#include "support/canvas.h"

typedef struct maps {
    trispawn_frame frame; /* on the host */
    uint32_t *ids;        /* [pictures][width][height]: down the columns, as the code goes */
    uint32_t count, min_area, received, stop_at;
} maps;

typedef enum pattern { NOISE, BLOCKS, COLUMNS, ENDS, FULL, EMPTY, PATTERNS } pattern;

static uint32_t id_of(pattern kind, const maps *map, uint32_t x, uint32_t y, uint64_t *random) {
    uint32_t height = map->frame.height, place = x * height + y;
    switch (kind) {
    case NOISE: /* with ids past the count, some only by their third byte */
        return random_below(random, map->count + 3) + (random_below(random, 9) ? 0 : 1 << 16);
    case BLOCKS:
        return (x / 37 * 299 + y / 11 * 7 + x * y / 900) % (map->count + 1);
    case COLUMNS: /* runs that go on from one column into the next */
        return place / (2 * height + 1) % 3;
    case ENDS:
        return place == map->frame.width * height - 1 ? 1 : place == 0 ? 2 : 0;
    default:
        return kind == FULL;
    }
}

/* A picture of each pattern, with padding that is no id of theirs. */
static maps make_maps(uint32_t width, uint32_t height, uint32_t channels, bool planar,
                      uint32_t count) {
    size_t row = (size_t)width * (planar ? 1 : channels) + 5, plane = row * height + 3;
    maps map = {.frame = TRISPAWN_FRAME_INIT,
                .ids = calloc((size_t)PATTERNS * width * height, 4),
                .count = count};
    trispawn_frame *frame = &map.frame;
    frame->width = width;
    frame->height = height;
    frame->channels = channels;
    frame->count = PATTERNS;
    frame->layout = planar ? TRISPAWN_LAYOUT_PLANAR : TRISPAWN_LAYOUT_INTERLEAVED;
    frame->row_pitch = row;
    frame->plane_pitch = planar ? plane : 0;
    frame->frame_pitch = plane * channels + 7;
    frame->pixels = malloc(frame->frame_pitch * PATTERNS);
    memset(frame->pixels, 1, frame->frame_pitch * PATTERNS);
    uint64_t random = width * 1000 + height;
    uint32_t *id = map.ids;
    for (pattern kind = 0; kind < PATTERNS; kind++)
        for (uint32_t x = 0; x < width; x++)
            for (uint32_t y = 0; y < height; y++, id++) {
                *id = id_of(kind, &map, x, y, &random);
                uint8_t *line = frame->pixels + kind * frame->frame_pitch + y * row;
                for (uint32_t c = 0; c < channels; c++)
                    line[planar ? c * plane + x : (size_t)x * channels + c] =
                        (uint8_t)(c < 3 ? *id >> 8 * c : next_random(&random));
            }
    map.stop_at = UINT32_MAX;
    return map;
}

static const uint32_t *ids_of(const maps *map, uint32_t picture) {
    return map->ids + (size_t)picture * map->frame.width * map->frame.height;
}

static int32_t measure(const maps *map, uint32_t picture, uint32_t id, int32_t box[4]) {
    const uint32_t *ids = ids_of(map, picture);
    int32_t area = 0;
    memset(box, 0, sizeof(int32_t[4]));
    for (int32_t x = 0; x < (int32_t)map->frame.width; x++)
        for (int32_t y = 0; y < (int32_t)map->frame.height; y++)
            if (*ids++ == id) {
                box[0] = area ? box[0] : x;
                box[1] = area && box[1] < y ? box[1] : y;
                box[2] = x + 1;
                box[3] = box[3] > y ? box[3] : y + 1;
                area++;
            }
    return area;
}

/* Only the first run may be empty, so that one text alone stands for a mask. */
static void check_counts(const maps *map, uint32_t picture, const trispawn_mask *mask) {
    const uint32_t *ids = ids_of(map, picture);
    int64_t place = 0, pixels = (int64_t)map->frame.width * map->frame.height, before[2] = {0};
    for (size_t at = 0, run = 0; at < mask->bytes; run++) {
        int64_t length = 0, weight = 1;
        int letter;
        do {
            assert_true(at < mask->bytes);
            letter = mask->counts[at++] - '0';
            assert_in_range(letter, 0, 63);
            length += letter % 32 * weight;
            weight *= 32;
        } while (letter >= 32);
        length += (letter >= 16 ? -weight : 0) + (run > 2 ? before[run % 2] : 0);
        before[run % 2] = length;
        assert_in_range(length, run > 0, pixels - place);
        for (; length > 0; length--)
            if ((ids[place++] == mask->id) != run % 2)
                fail_msg("picture %u, id %u: pixel %d", picture, mask->id, (int)place - 1);
    }
    assert_int_equal(place, pixels);
}

static int check_masks(void *user, uint32_t picture, const trispawn_mask *masks, size_t count) {
    maps *map = user;
    size_t listed = 0;
    assert_int_equal(picture, map->received++);
    for (uint32_t id = 1; id <= map->count; id++) {
        int32_t box[4], area = measure(map, picture, id, box);
        if (area == 0 || (uint32_t)area < map->min_area)
            continue;
        assert_true(listed < count);
        assert_int_equal(masks[listed].id, id);
        assert_int_equal(masks[listed].area, area);
        assert_memory_equal(masks[listed].box, box, sizeof box);
        check_counts(map, picture, &masks[listed++]);
    }
    assert_int_equal(listed, count);
    return picture == map->stop_at;
}

static void check_boxes(trispawn_context *context, const maps *map, const trispawn_frame *frame) {
    size_t shapes = (size_t)PATTERNS * map->count, bytes = (5 * shapes + 1) * sizeof(int32_t);
    trispawn_buffer *buffer;
    int32_t *found = malloc(bytes), box[4];
    memset(found, 0x55, bytes);
    assert_ok(context, trispawn_alloc(context, frame->memory, bytes, &buffer));
    int32_t *areas = trispawn_buffer_data(buffer);
    assert_ok(context,
              trispawn_copy(context, areas, frame->memory, found, TRISPAWN_MEMORY_HOST, bytes));
    assert_ok(context, trispawn_label(context, frame, map->count, areas, areas + shapes));
    assert_ok(context,
              trispawn_copy(context, found, TRISPAWN_MEMORY_HOST, areas, frame->memory, bytes));
    for (uint32_t i = 0; i < shapes; i++) {
        assert_int_equal(found[i], measure(map, i / map->count, i % map->count + 1, box));
        assert_memory_equal(found + shapes + 4 * (size_t)i, box, sizeof box);
    }
    assert_int_equal(found[5 * shapes], 0x55555555);
    trispawn_buffer_destroy(buffer);
    free(found);
}

static void check(trispawn_context *context, trispawn_memory memory, maps map) {
    trispawn_frame frame = map.frame;
    trispawn_buffer *buffer;
    size_t bytes = frame.frame_pitch * frame.count;
    assert_ok(context, trispawn_alloc(context, memory, bytes, &buffer));
    frame.memory = memory;
    frame.pixels = trispawn_buffer_data(buffer);
    assert_ok(context, trispawn_copy(context, frame.pixels, memory, map.frame.pixels,
                                     TRISPAWN_MEMORY_HOST, bytes));
    check_boxes(context, &map, &frame);
    for (map.min_area = 0; map.min_area < 10; map.min_area += 5) {
        map.received = 0;
        assert_ok(context, trispawn_label_masks(context, &frame, map.count, map.min_area,
                                                check_masks, &map));
        assert_int_equal(map.received, PATTERNS);
    }
    map.received = 0;
    map.stop_at = 1;
    assert_int_equal(
        trispawn_label_masks(context, &frame, map.count, map.min_area, check_masks, &map),
        TRISPAWN_CANCELLED);
    assert_int_equal(map.received, 2);
    trispawn_buffer_destroy(buffer);
    free(map.frame.pixels);
    free(map.ids);
}

static void maps_of_every_size_and_layout_are_measured(void **state) {
    static const uint32_t SIZES[][2] = {{1, 1},   {1, 70}, {70, 1}, {33, 9},
                                        {32, 32}, {5, 64}, {67, 45}};
    trispawn_context *context = context_for(state);
    for (size_t i = 0; i < sizeof SIZES / sizeof *SIZES; i++)
        for (uint32_t form = 0; form < 4; form++)
            check(context, memory_for(state),
                  make_maps(SIZES[i][0], SIZES[i][1], 3 + form % 2, form / 2, 7));
    trispawn_context_destroy(context);
}

static void no_shapes_give_no_masks(void **state) {
    trispawn_context *context = context_for(state);
    check(context, memory_for(state), make_maps(9, 7, 3, false, 0));
    trispawn_context_destroy(context);
}

static void long_runs_and_ids_of_two_bytes_are_coded(void **state) {
    skip_if_small();
    trispawn_context *context = context_for(state);
    check(context, memory_for(state), make_maps(211, 181, 4, false, 300));
    trispawn_context_destroy(context);
}

/* So large that the text is counted before it is written. */
static void a_large_map_is_coded(void **state) {
    skip_if_small();
    trispawn_context *context = context_for(state);
    check(context, memory_for(state), make_maps(700, 500, 3, false, 2));
    trispawn_context_destroy(context);
}

/* So many that the pictures are taken a few at a time. */
static void ids_of_three_bytes_are_coded(void **state) {
    skip_if_small();
    trispawn_context *context = context_for(state);
    check(context, memory_for(state), make_maps(7, 5, 3, false, 140000));
    trispawn_context_destroy(context);
}

static void bad_requests_are_named(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_frame frame = new_frame(4, 4, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    const trispawn_status invalid = TRISPAWN_ERROR_INVALID;
    int32_t room[5];
    assert_refused(context, trispawn_label(context, &frame, 1, NULL, room), invalid, "areas");
    assert_refused(context, trispawn_label(context, &frame, 1, room, NULL), invalid, "boxes");
    assert_refused(context, trispawn_label(context, &frame, 1 << 24, room, room), invalid,
                   "at most 16777215");
    assert_refused(context, trispawn_label_masks(context, &frame, 1, 1, NULL, NULL), invalid,
                   "receive");
    free(frame.pixels);
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(maps_of_every_size_and_layout_are_measured),
        test_on_both(no_shapes_give_no_masks),
        test_on_both(long_runs_and_ids_of_two_bytes_are_coded),
        test_on_both(a_large_map_is_coded),
        test_on_both(ids_of_three_bytes_are_coded),
        cmocka_unit_test(bad_requests_are_named),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
