#include "cli/annotations/coco.h"

#include <math.h>
#include <stdlib.h>

#include "cli/annotations/text.h"

enum {
    LINE_BYTES = 1024, /* but for a mask and corners */
    CORNERS_BYTES = 2 * TRISPAWN_MAX_CORNERS * TS_NUMBER_BYTES
};

static trispawn_status end_at(cli_bytes *json, const char *end) {
    json->count = (size_t)(end - json->data);
    return TRISPAWN_OK;
}

trispawn_status cli_coco_opening(cli_bytes *json, const cli_series *series, uint64_t pictures) {
    TS_TRY(cli_make_room(json, LINE_BYTES + 64 * (size_t)series->category_count +
                                   series->categories.count));
    const char *name = series->categories.data;
    char *to = cli_put_integer(json->data + json->count, CLI_COCO_START, pictures);
    to = cli_put(to, ",\"description\":\"trispawn\"},\n\"licenses\":[],\n\"categories\":[");
    for (uint32_t i = 0; i < series->category_count; i++, name += strlen(name) + 1) {
        to = cli_put_integer(to, i > 0 ? ",{\"id\":" : "{\"id\":", i + 1);
        to = cli_put(cli_put(to, ",\"name\":"), name);
        to = cli_put(to, ",\"supercategory\":\"shape\"}");
    }
    return end_at(json, cli_put(to, "],\n\"images\":["));
}

trispawn_status cli_coco_image(cli_bytes *json, const cli_series *series, uint64_t number) {
    TS_TRY(cli_make_room(json, LINE_BYTES));
    char *to = cli_put_integer(json->data + json->count, ",\n{\"id\":", number);
    to = cli_put_file(cli_put(to, ",\"file_name\":\""), series, number, CLI_PICTURE);
    if (series->writes[CLI_IDS])
        to = cli_put_file(cli_put(to, "\",\"ids_file_name\":\""), series, number, CLI_IDS);
    to = cli_put_integer(to, "\",\"width\":", series->requests.frame.width);
    to = cli_put_integer(to, ",\"height\":", series->requests.frame.height);
    return end_at(json, cli_put(to, "}"));
}

/* To a hundredth of a pixel, which is shorter and much quicker than a float's every digit. */
TS_INLINE char *put_place(char *to, float place) {
    double hundredths = fabs(100.0 * place) + 0.5;
    if (!(hundredths < 1e9))
        return ts_format_float(to, place);
    *to = '-';
    uint32_t whole = (uint32_t)hundredths;
    to = cli_put_integer(to + ((place < 0) & (whole > 0)), "", whole / 100);
    return cli_put_digits(cli_put(to, "."), whole % 100, 2);
}

static char *put_places(char *to, const float *places, size_t count) {
    for (size_t i = 0; i < count; i++)
        to = cli_put(put_place(to, places[i]), ",");
    return to - (count > 0);
}

static char *put_whole_box(char *to, const trispawn_contour *contour) {
    float box[4];
    for (int axis = 0; axis < 2; axis++) {
        float centre = axis ? contour->y : contour->x;
        float half =
            contour->corners ? -INFINITY : hypotf(contour->along[axis], contour->across[axis]);
        float least = centre - half, most = centre + half;
        for (uint32_t k = 0; k < contour->corners; k++) {
            least = TS_MIN(least, contour->points[k][axis]);
            most = TS_MAX(most, contour->points[k][axis]);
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

trispawn_status cli_coco_annotation(cli_bytes *json, const cli_series *series,
                                    const cli_instance *instance) {
    const trispawn_mask *mask = instance->mask;
    const trispawn_contour *contour = instance->contour;
    const int32_t *box = mask->box;
    TS_TRY(cli_make_room(json, LINE_BYTES + CORNERS_BYTES + 2 * mask->bytes));
    char *to = cli_put_integer(
        json->data + json->count,
        ",\n{\"id\":", (instance->number - series->first) * cli_instances(series) + mask->id);
    to = cli_put_integer(to, ",\"image_id\":", instance->number);
    to = cli_put_integer(to, ",\"category_id\":", instance->category);
    to = cli_put_integer(to, ",\"iscrowd\":0,\"shape_id\":", instance->shape_id);
    if (instance->track)
        to = cli_put_integer(to, ",\"track_id\":", instance->track);
    to = cli_put_integer(to, ",\"area\":", (uint32_t)mask->area);
    to = cli_put_integer(to, ",\"bbox\":[", (uint32_t)box[0]);
    to = cli_put_integer(to, ",", (uint32_t)box[1]);
    to = cli_put_integer(to, ",", (uint32_t)(box[2] - box[0]));
    to = cli_put_integer(to, ",", (uint32_t)(box[3] - box[1]));
    to = put_whole_box(cli_put(to, "],\"full_bbox\":["), contour);
    to = put_places(cli_put(to, "],\"corners\":["), (const float *)contour->points,
                    2 * (size_t)contour->corners);
    to = cli_put_integer(to, "],\"segmentation\":{\"size\":[", series->requests.frame.height);
    to = cli_put_integer(to, ",", series->requests.frame.width);
    to = put_counts(cli_put(to, "],\"counts\":\""), mask);
    return end_at(json, cli_put(to, "\"}}"));
}
