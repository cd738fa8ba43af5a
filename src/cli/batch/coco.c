#include "cli/batch/coco.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLICE = 1024, /* triangles spawned at a time */
    LINE_BYTES = 512
};

#define OPENING "{\"info\":{\"scenes\":"

uint64_t cli_coco_scenes(const char *head) {
    size_t length = sizeof OPENING - 1;
    return strncmp(head, OPENING, length) == 0 ? strtoull(head + length, NULL, 10) : 0;
}

trispawn_status cli_open_labeller(cli_labeller *labeller, const cli_series *series) {
    trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
    desc.device = TRISPAWN_DEVICE_CPU;
    desc.threads = 1;
    labeller->series = series;
    labeller->sightings =
        malloc(CLI_MAX(cli_count_of(&series->picture), 1) * sizeof *labeller->sightings);
    labeller->corners = malloc(sizeof(float) * SLICE * 6);
    labeller->slicer.moves = true;
    bool made = trispawn_context_create(&desc, &labeller->slicer.context) == TRISPAWN_OK &&
                cli_open_slicer(&labeller->slicer, &series->picture, SLICE) == TRISPAWN_OK;
    return made && labeller->sightings && labeller->corners ? TRISPAWN_OK : cli_no_memory();
}

void cli_close_labeller(cli_labeller *labeller) {
    trispawn_context_destroy(labeller->slicer.context);
    free(labeller->sightings);
    free(labeller->corners);
    trispawn_buffer_destroy(labeller->slicer.buffer);
}

/* The end of the run of equal pixels that starts at x. Within it each byte equals the third before
 * it, which is tested eight bytes at a time. */
static uint32_t run_end(const uint8_t *row, uint32_t x, uint32_t width) {
    size_t at = 3 * ((size_t)x + 1), end = 3 * (size_t)width;
    for (uint64_t here, before; at + sizeof here <= end; at += sizeof here) {
        memcpy(&here, row + at, sizeof here);
        memcpy(&before, row + at - 3, sizeof before);
        if (here != before)
            return (uint32_t)((at + (size_t)__builtin_ctzll(here ^ before) / 8) / 3);
    }
    while (at < end && row[at] == row[at - 3])
        at++;
    return (uint32_t)(at / 3);
}

static void survey(const cli_labeller *labeller, const uint8_t *row) {
    const cli_series *series = labeller->series;
    uint32_t width = series->picture.frame.width;
    for (uint64_t i = cli_count_of(&series->picture); i-- > 0;)
        labeller->sightings[i] = (cli_sighting){.left = UINT32_MAX, .top = UINT32_MAX};
    for (uint32_t y = 0; y < series->picture.frame.height; y++, row += 3 * (size_t)width)
        for (uint32_t x = 0, end; x < width; x = end) {
            const uint8_t *pixel = row + 3 * (size_t)x;
            uint32_t id = pixel[0] | pixel[1] << 8 | (uint32_t)pixel[2] << 16;
            end = run_end(row, x, width);
            if (id == 0)
                continue;
            cli_sighting *seen = &labeller->sightings[id - 1];
            *seen = (cli_sighting){seen->pixels + (end - x), CLI_MIN(seen->left, x),
                                   CLI_MIN(seen->top, y), CLI_MAX(seen->right, end), y + 1};
        }
}

static char *put_integer(char *to, const char *before, uint64_t value) {
    return trispawn_format_integer(mempcpy(to, before, strlen(before)), value);
}

static char *put_floats(char *to, const char *before, const float *values, size_t count) {
    to = mempcpy(to, before, strlen(before));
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
    to = put_integer(to, ",\"area\":", seen.pixels);
    to = put_integer(to, ",\"bbox\":[", seen.left);
    to = put_integer(to, ",", seen.top);
    to = put_integer(to, ",", seen.right - seen.left);
    to = put_integer(to, ",", seen.bottom - seen.top);
    return put_floats(to, "],\"full_bbox\":[", full, 4);
}

static trispawn_status write_triangle(const cli_labeller *labeller, cli_spool *json, uint64_t scene,
                                      uint64_t index, const float *corners) {
    const cli_series *series = labeller->series;
    char line[LINE_BYTES], *to = line;
    if (index > 0 || scene != json->lot->part->first)
        *to++ = ',';
    to = put_integer(
        to, "\n{\"id\":", (scene - series->first) * cli_count_of(&series->picture) + index + 1);
    to = put_integer(to, ",\"image_id\":", scene);
    to = put_integer(to, ",\"category_id\":1,\"iscrowd\":0,\"triangle_id\":", index + 1);
    to = put_boxes(to, labeller->sightings[index], corners);
    to = put_floats(to, ",\"segmentation\":[[", corners, 6);
    to = stpcpy(to, "]}");
    return cli_spool_write(json, line, (size_t)(to - line));
}

typedef struct listing {
    const cli_labeller *labeller;
    cli_spool *json;
    uint64_t scene, done;
} listing;

static trispawn_status write_slice(void *user, uint32_t layer, const trispawn_particles *slice) {
    (void)layer;
    listing *list = user;
    const cli_labeller *labeller = list->labeller;
    trispawn_draw_desc moved = TRISPAWN_DRAW_DESC_INIT;
    moved.scale = labeller->series->picture.draw.scale;
    CLI_TRY(trispawn_corners(labeller->slicer.context, &moved, slice, labeller->corners));
    for (uint64_t i = 0; i < slice->count; i++)
        CLI_TRY(write_triangle(labeller, list->json, list->scene, list->done++,
                               labeller->corners + 6 * i));
    return TRISPAWN_OK;
}

static trispawn_status write_scene(const cli_labeller *labeller, cli_spool *json,
                                   cli_picture *picture, uint64_t scene) {
    for (uint32_t i = 0; i < picture->layers; i++)
        picture->scenes[i].scene = scene;
    return cli_for_each_slice(&labeller->slicer, picture, write_slice,
                              &(listing){labeller, json, scene, 0});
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
        cli_picture_name(picture, part->first + i, false);
        cli_picture_name(ids, part->first + i, true);
        (void)snprintf(line, sizeof line,
                       "%s\n{\"id\":%" PRIu64 ",\"file_name\":\"%s\",\"ids_file_name\":\"%s\","
                       "\"width\":%u,\"height\":%u}",
                       i > 0 ? "," : "", part->first + i, picture, ids, series->picture.frame.width,
                       series->picture.frame.height);
        CLI_TRY(write_text(json, line));
    }
    return write_text(json, "],\n\"annotations\":[");
}

trispawn_status cli_write_coco(const cli_labeller *labeller, cli_spool *json, const uint8_t *ids) {
    const cli_series *series = labeller->series;
    const cli_lot *lot = json->lot;
    cli_picture picture = series->picture;
    if (lot->first == lot->part->first)
        CLI_TRY(write_opening(series, json));
    for (size_t i = 0; i < lot->count; i++) {
        survey(labeller, ids + i * series->picture.frame.width * series->picture.frame.height * 3);
        CLI_TRY(write_scene(labeller, json, &picture, lot->first + i));
    }
    return cli_ends_part(lot) ? write_text(json, "]}\n") : TRISPAWN_OK;
}
