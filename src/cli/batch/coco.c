#include "cli/batch/coco.h"

#include <math.h>
#include <stdlib.h>

#include "cli/batch/text.h"

enum {
    LINE_BYTES = 1024, /* but for a mask and corners */
    CORNERS_BYTES = 2 * TRISPAWN_MAX_CORNERS * TRISPAWN_NUMBER_BYTES
};

#define OPENING "{\"info\":{\"pictures\":"

uint64_t cli_coco_pictures(const char *head) {
    size_t length = sizeof OPENING - 1;
    return strncmp(head, OPENING, length) == 0 ? strtoull(head + length, NULL, 10) : 0;
}

static trispawn_status end_at(cli_bytes *json, const char *end) {
    json->count = (size_t)(end - json->data);
    return TRISPAWN_OK;
}

trispawn_status cli_coco_opening(cli_bytes *json, const cli_series *series, uint64_t pictures) {
    CLI_TRY(cli_make_room(json, (size_t)LINE_BYTES * (1 + series->kind_count)));
    char *to = cli_put_integer(json->data + json->count, OPENING, pictures);
    to = cli_put(to, ",\"description\":\"trispawn\"},\n\"licenses\":[],\n\"categories\":[");
    for (uint32_t i = 0; i < series->kind_count; i++) {
        to = cli_put_integer(to, i > 0 ? ",{\"id\":" : "{\"id\":", i + 1);
        to = cli_put_kind(cli_put(to, ",\"name\":\""), series->kinds[i]);
        to = cli_put(to, "\",\"supercategory\":\"shape\"}");
    }
    return end_at(json, cli_put(to, "],\n\"images\":["));
}

trispawn_status cli_coco_image(cli_bytes *json, const cli_series *series, uint64_t number) {
    CLI_TRY(cli_make_room(json, LINE_BYTES));
    char *to = cli_put_integer(json->data + json->count, ",\n{\"id\":", number);
    to = cli_put_file(cli_put(to, ",\"file_name\":\""), series, number, CLI_FILE_PICTURE);
    if (series->writes[CLI_FILE_IDS])
        to = cli_put_file(cli_put(to, "\",\"ids_file_name\":\""), series, number, CLI_FILE_IDS);
    to = cli_put_integer(to, "\",\"width\":", series->picture.frame.width);
    to = cli_put_integer(to, ",\"height\":", series->picture.frame.height);
    return end_at(json, cli_put(to, "}"));
}

/* To a hundredth of a pixel, which is shorter and much quicker than a float's every digit. */
static char *put_places(char *to, const float *places, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double hundredths = fabs(100.0 * places[i]) + 0.5;
        *to = ',';
        to += i > 0;
        *to = '-';
        to = hundredths < 1e9 ? cli_put_decimal(to + (places[i] < 0 && hundredths >= 1),
                                                (uint32_t)hundredths, 100)
                              : trispawn_format_float(to, places[i]);
    }
    return to;
}

static char *put_whole_box(char *to, const trispawn_contour *contour) {
    float box[4];
    for (int axis = 0; axis < 2; axis++) {
        float centre = axis ? contour->y : contour->x;
        float half =
            contour->corners ? -INFINITY : hypotf(contour->along[axis], contour->across[axis]);
        float least = centre - half, most = centre + half;
        for (uint32_t k = 0; k < contour->corners; k++) {
            least = CLI_MIN(least, contour->points[k][axis]);
            most = CLI_MAX(most, contour->points[k][axis]);
        }
        box[axis] = least;
        box[2 + axis] = most - least;
    }
    return put_places(to, box, 4);
}

/* Of the code's letters only the backslash needs escaping, and it is rare. */
static char *put_counts(char *to, const trispawn_mask *mask) {
    const char *from = mask->counts, *end = from + mask->bytes;
    for (const char *slash; (slash = memchr(from, '\\', (size_t)(end - from))); from = slash + 1)
        to = cli_put(mempcpy(to, from, (size_t)(slash - from)), "\\\\");
    return mempcpy(to, from, (size_t)(end - from));
}

trispawn_status cli_coco_annotation(cli_bytes *json, const cli_series *series, uint64_t number,
                                    uint32_t kind, const trispawn_mask *mask,
                                    const trispawn_contour *contour) {
    const int32_t *box = mask->box;
    CLI_TRY(cli_make_room(json, LINE_BYTES + CORNERS_BYTES + 2 * mask->bytes));
    char *to = cli_put_integer(json->data + json->count,
                               ",\n{\"id\":", (number - series->first) * series->shapes + mask->id);
    to = cli_put_integer(to, ",\"image_id\":", number);
    to = cli_put_integer(to, ",\"category_id\":", kind + 1);
    to = cli_put_integer(to, ",\"iscrowd\":0,\"shape_id\":", mask->id);
    to = cli_put_integer(to, ",\"area\":", (uint32_t)mask->area);
    to = cli_put_integer(to, ",\"bbox\":[", (uint32_t)box[0]);
    to = cli_put_integer(to, ",", (uint32_t)box[1]);
    to = cli_put_integer(to, ",", (uint32_t)(box[2] - box[0]));
    to = cli_put_integer(to, ",", (uint32_t)(box[3] - box[1]));
    to = put_whole_box(cli_put(to, "],\"full_bbox\":["), contour);
    to = cli_put(to, "],\"corners\":[");
    for (uint32_t k = 0; k < contour->corners; k++)
        to = put_places(k > 0 ? cli_put(to, ",") : to, contour->points[k], 2);
    to = cli_put_integer(to, "],\"segmentation\":{\"size\":[", series->picture.frame.height);
    to = cli_put_integer(to, ",", series->picture.frame.width);
    to = put_counts(cli_put(to, "],\"counts\":\""), mask);
    return end_at(json, cli_put(to, "\"}}"));
}
