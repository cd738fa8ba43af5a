#include "cli/batch/labels.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/batch/text.h"

enum {
    SLICE = 1024, /* triangles spawned at a time */
    GROUP_TRIANGLES = 1 << 16,
    FOUND_BYTES = sizeof(int32_t[5]), /* an area and a box */
    LINE_BYTES = 512
};

#define OPENING "{\"info\":{\"scenes\":"

uint64_t cli_labelled_scenes(const char *head) {
    size_t length = sizeof OPENING - 1;
    return strncmp(head, OPENING, length) == 0 ? strtoull(head + length, NULL, 10) : 0;
}

trispawn_status cli_open_labeller(cli_labeller *labeller, const cli_series *series,
                                  trispawn_context *context, uint32_t most) {
    trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
    desc.device = TRISPAWN_DEVICE_CPU;
    desc.threads = 1;
    labeller->series = series;
    labeller->context = context;
    uint64_t count = CLI_MAX(series->shapes, 1);
    labeller->group = (uint32_t)CLI_MIN(GROUP_TRIANGLES / count + 1, most);
    count *= labeller->group;
    CLI_TRY(trispawn_alloc(context, series->picture.frame.memory, count * FOUND_BYTES,
                           &labeller->found));
    if (series->picture.frame.memory == TRISPAWN_MEMORY_DEVICE)
        CLI_TRY(
            trispawn_alloc(context, TRISPAWN_MEMORY_HOST, count * FOUND_BYTES, &labeller->fetched));
    labeller->sightings = malloc(count * sizeof *labeller->sightings);
    labeller->corners = malloc(sizeof(float) * SLICE * 6);
    labeller->slicer.moves = true;
    bool made = trispawn_context_create(&desc, &labeller->slicer.context) == TRISPAWN_OK &&
                cli_open_slicer(&labeller->slicer, &series->picture, SLICE) == TRISPAWN_OK;
    return made && labeller->sightings && labeller->corners ? TRISPAWN_OK : cli_no_memory();
}

void cli_close_labeller(cli_labeller *labeller) {
    trispawn_context_destroy(labeller->slicer.context);
    trispawn_buffer_destroy(labeller->found);
    trispawn_buffer_destroy(labeller->fetched);
    free(labeller->sightings);
    free(labeller->corners);
    trispawn_buffer_destroy(labeller->slicer.buffer);
}

/* Adds what shows in some rows of the pictures, from row `top` on. */
static trispawn_status survey_rows(const cli_labeller *labeller, const trispawn_frame *rows,
                                   uint32_t top) {
    size_t count = rows->count * labeller->series->shapes;
    int32_t *areas = trispawn_buffer_data(labeller->found);
    CLI_TRY(trispawn_label(labeller->context, rows, (uint32_t)labeller->series->shapes, areas,
                           areas + count));
    if (labeller->fetched) {
        int32_t *host = trispawn_buffer_data(labeller->fetched);
        CLI_TRY(trispawn_copy(labeller->context, host, TRISPAWN_MEMORY_HOST, areas, rows->memory,
                              count * FOUND_BYTES));
        areas = host;
    }
    const uint32_t *box = (const uint32_t *)areas + count;
    for (size_t i = 0; i < count; i++, box += 4) {
        cli_sighting *seen = &labeller->sightings[i];
        if (areas[i] > 0)
            *seen = (cli_sighting){seen->pixels + (uint32_t)areas[i], CLI_MIN(seen->left, box[0]),
                                   CLI_MIN(seen->top, top + box[1]), CLI_MAX(seen->right, box[2]),
                                   top + box[3]};
    }
    return TRISPAWN_OK;
}

/* A picture may have more pixels than trispawn_label takes at once. */
static trispawn_status survey(const cli_labeller *labeller, const trispawn_frame *ids,
                              uint32_t first) {
    trispawn_frame rows = *ids;
    rows.count = CLI_MIN(ids->count - first, labeller->group);
    rows.frame_pitch = cli_picture_bytes(ids);
    for (uint64_t i = rows.count * labeller->series->shapes; i-- > 0;)
        labeller->sightings[i] = (cli_sighting){.left = UINT32_MAX, .top = UINT32_MAX};
    for (uint32_t top = 0; top < ids->height; top += rows.height) {
        rows.pixels =
            ids->pixels + first * rows.frame_pitch + (size_t)top * ids->width * ids->channels;
        rows.height = CLI_MIN(ids->height - top, INT32_MAX / ids->width);
        CLI_TRY(survey_rows(labeller, &rows, top));
    }
    return TRISPAWN_OK;
}

static char *put_floats(char *to, const char *before, const float *values, size_t count) {
    to = cli_put(to, before);
    for (size_t i = 0; i < count; i++) {
        to = trispawn_format_float(to, values[i]);
        *to++ = i + 1 < count ? ',' : ']';
    }
    return to;
}

static char *put_boxes(char *to, cli_sighting seen, const float *corners) {
    float full[4];
    for (int axis = 0; axis < 2; axis++) {
        float a = corners[axis], b = corners[2 + axis], c = corners[4 + axis];
        full[axis] = CLI_MIN(CLI_MIN(a, b), c);
        full[2 + axis] = CLI_MAX(CLI_MAX(a, b), c) - full[axis];
    }
    if (seen.pixels == 0)
        seen = (cli_sighting){0};
    to = cli_put_integer(to, ",\"area\":", seen.pixels);
    to = cli_put_integer(to, ",\"bbox\":[", seen.left);
    to = cli_put_integer(to, ",", seen.top);
    to = cli_put_integer(to, ",", seen.right - seen.left);
    to = cli_put_integer(to, ",", seen.bottom - seen.top);
    return put_floats(to, "],\"full_bbox\":[", full, 4);
}

static trispawn_status write_triangle(const cli_labeller *labeller, cli_spool *json, uint64_t scene,
                                      uint64_t index, cli_sighting seen, const float *corners) {
    const cli_series *series = labeller->series;
    char line[LINE_BYTES], *to = line;
    if (index > 0 || scene != json->lot->part->first)
        *to++ = ',';
    to = cli_put_integer(to, "\n{\"id\":", (scene - series->first) * series->shapes + index + 1);
    to = cli_put_integer(to, ",\"image_id\":", scene);
    to = cli_put_integer(to, ",\"category_id\":1,\"iscrowd\":0,\"triangle_id\":", index + 1);
    to = put_boxes(to, seen, corners);
    to = put_floats(to, ",\"segmentation\":[[", corners, 6);
    to = stpcpy(to, "]}");
    return cli_spool_write(json, line, (size_t)(to - line));
}

typedef struct listing {
    const cli_labeller *labeller;
    cli_spool *json;
    const cli_sighting *sightings;
    uint64_t scene, done;
} listing;

static trispawn_status write_slice(void *user, uint32_t layer, const trispawn_particles *slice) {
    (void)layer;
    listing *list = user;
    const cli_labeller *labeller = list->labeller;
    trispawn_draw_desc moved = TRISPAWN_DRAW_DESC_INIT;
    moved.scale = labeller->series->picture.draw.scale;
    CLI_TRY(trispawn_corners(labeller->slicer.context, &moved, slice, labeller->corners));
    for (uint64_t i = 0; i < slice->count; i++, list->done++)
        CLI_TRY(write_triangle(labeller, list->json, list->scene, list->done,
                               list->sightings[list->done], labeller->corners + 6 * i));
    return TRISPAWN_OK;
}

static trispawn_status write_scene(const cli_labeller *labeller, cli_spool *json,
                                   cli_picture *picture, uint64_t scene,
                                   const cli_sighting *sightings) {
    for (uint32_t i = 0; i < picture->layers; i++)
        picture->scenes[i].scene = scene;
    return cli_for_each_slice(&labeller->slicer, picture, write_slice,
                              &(listing){labeller, json, sightings, scene, 0});
}

static trispawn_status write_text(cli_spool *json, const char *text) {
    return cli_spool_write(json, text, strlen(text));
}

static trispawn_status write_opening(const cli_series *series, cli_spool *json) {
    const cli_part *part = json->lot->part;
    char line[LINE_BYTES], picture[CLI_NAME_BYTES], ids[CLI_NAME_BYTES];
    (void)snprintf(line, sizeof line,
                   OPENING "%" PRIu64 ",\"description\":\"trispawn batch\"},\n\"licenses\":[],\n"
                           "\"categories\":[{\"id\":1,\"name\":\"triangle\","
                           "\"supercategory\":\"shape\"}],\n\"images\":[",
                   part->count);
    CLI_TRY(write_text(json, line));
    for (uint64_t i = 0; i < part->count; i++) {
        cli_file_name(picture, part->first + i, CLI_FILE_PICTURE);
        cli_file_name(ids, part->first + i, CLI_FILE_IDS);
        (void)snprintf(line, sizeof line,
                       "%s\n{\"id\":%" PRIu64 ",\"file_name\":\"%s\",\"ids_file_name\":\"%s\","
                       "\"width\":%u,\"height\":%u}",
                       i > 0 ? "," : "", part->first + i, picture, ids, series->picture.frame.width,
                       series->picture.frame.height);
        CLI_TRY(write_text(json, line));
    }
    return write_text(json, "],\n\"annotations\":[");
}

trispawn_status cli_write_labels(const cli_labeller *labeller, cli_spool *json,
                                 const trispawn_frame *ids) {
    const cli_series *series = labeller->series;
    const cli_lot *lot = json->lot;
    cli_picture picture = series->picture;
    if (lot->first == lot->part->first)
        CLI_TRY(write_opening(series, json));
    for (uint32_t i = 0; i < lot->count; i++) {
        if (i % labeller->group == 0)
            CLI_TRY(survey(labeller, ids, i));
        CLI_TRY(write_scene(labeller, json, &picture, lot->first + i,
                            labeller->sightings + i % labeller->group * series->shapes));
    }
    return cli_ends_part(lot) ? write_text(json, "]}\n") : TRISPAWN_OK;
}
