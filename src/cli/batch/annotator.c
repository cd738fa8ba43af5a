#include "cli/batch/annotator.h"

#include <stdlib.h>

#include "cli/batch/coco.h"
#include "cli/batch/text.h"
#include "cli/batch/yolo.h"

enum {
    SLICE = 1024, /* particles spawned at a time */
    CONTOURS = 32 /* found at a time: they are large, and should stay in the nearest cache */
};

trispawn_status cli_open_annotator(cli_annotator *annotator, cli_easel *easel, cli_filer *filer,
                                   cli_spool *fragment) {
    *annotator = (cli_annotator){.easel = easel, .filer = filer, .fragment = fragment};
    trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
    desc.device = TRISPAWN_DEVICE_CPU;
    desc.threads = 1;
    annotator->contours = malloc(CONTOURS * sizeof *annotator->contours);
    bool made =
        annotator->contours && trispawn_context_create(&desc, &annotator->context) == TRISPAWN_OK;
    for (uint32_t i = 0; made && i < easel->picture.layers; i++) {
        trispawn_spawn_desc scene = easel->picture.scenes[i];
        trispawn_particles *slice = &annotator->slices[i];
        *slice = (trispawn_particles)TRISPAWN_PARTICLES_INIT;
        slice->count = scene.count = CLI_MIN(scene.count, SLICE);
        made = trispawn_alloc_for_scene(annotator->context, &scene, slice,
                                        &annotator->buffers[i]) == TRISPAWN_OK;
        slice->color = NULL;
    }
    return made ? TRISPAWN_OK : cli_no_memory();
}

void cli_close_annotator(cli_annotator *annotator) {
    for (uint32_t i = 0; i < TRISPAWN_MAX_LAYERS; i++)
        trispawn_buffer_destroy(annotator->buffers[i]);
    trispawn_context_destroy(annotator->context);
    free(annotator->contours);
    free(annotator->coco.data);
    free(annotator->yolo.data);
}

static uint32_t kind_of(const cli_series *series, const trispawn_particles *slice, size_t i) {
    uint32_t sides = slice->sides ? (uint32_t)slice->sides[i] : 3, kind = 0;
    float inner = slice->inner ? slice->inner[i] : 0;
    while (kind + 1 < series->kind_count &&
           (series->kinds[kind].sides != sides || series->kinds[kind].inner != inner))
        kind++;
    return kind;
}

/* Moves the particles of the masks to the front of a slice that starts with the id `first`. The ids
 * rise, so none is overwritten before it has moved. */
static void gather(const trispawn_particles *slice, uint64_t first, const trispawn_mask *masks,
                   size_t count) {
    const trispawn_attribute *attribute;
    for (size_t row = 0; (attribute = trispawn_attribute_at(row)); row++) {
        float *array = *trispawn_array_of(slice, attribute);
        for (size_t i = 0; array && i < count; i++)
            array[i] = array[masks[i].id - first];
    }
}

/* `shown` has a particle for each mask. */
static trispawn_status describe(cli_annotator *self, uint64_t number,
                                const trispawn_particles *shown, const trispawn_mask *masks) {
    const cli_series *series = self->easel->series;
    trispawn_layer layer = {.size = sizeof layer, .particles = shown};
    trispawn_draw_desc moved = TRISPAWN_DRAW_DESC_INIT;
    moved.scale = series->picture.draw.scale;
    if (series->writes[CLI_FILE_COCO])
        CLI_TRY(trispawn_contours(self->context, &moved, &layer, 0, self->contours));
    for (size_t i = 0; i < shown->count; i++) {
        uint32_t kind = kind_of(series, shown, i);
        if (series->writes[CLI_FILE_COCO])
            CLI_TRY(cli_coco_annotation(&self->coco, series, number, kind, &masks[i],
                                        &self->contours[i]));
        if (series->writes[CLI_FILE_YOLO])
            CLI_TRY(cli_yolo_box(&self->yolo, series, kind, &masks[i]));
    }
    return TRISPAWN_OK;
}

/* The masks lie within a slice of the layer, which has `below` particles under it. */
static trispawn_status describe_slice(cli_annotator *self, uint64_t number, uint32_t layer,
                                      uint64_t below, const trispawn_mask *masks, size_t count) {
    const cli_picture *picture = &self->easel->picture;
    trispawn_spawn_desc scene = picture->scenes[layer];
    trispawn_particles slice = self->slices[layer];
    scene.first += masks[0].id - 1 - below;
    slice.count = scene.count = masks[count - 1].id - masks[0].id + 1;
    CLI_TRY(trispawn_spawn(self->context, &scene, &slice));
    CLI_TRY(trispawn_move(self->context, &scene, cli_time_of(picture), &slice, &slice));
    for (size_t done = 0; done < count; done += slice.count) {
        slice.count = CLI_MIN(count - done, CONTOURS);
        gather(&slice, masks[0].id, masks + done, slice.count);
        CLI_TRY(describe(self, number, &slice, masks + done));
    }
    return TRISPAWN_OK;
}

/* Only stretches that have a shape which shows are spawned. */
static trispawn_status describe_picture(cli_annotator *self, uint64_t number,
                                        const trispawn_mask *masks, size_t count) {
    const cli_picture *picture = &self->easel->picture;
    CLI_TRY(cli_turn_easel(self->easel, self->context, number));
    uint64_t below = 0;
    uint32_t layer = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (masks[start].id > below + picture->scenes[layer].count)
            below += picture->scenes[layer++].count;
        uint64_t last = CLI_MIN(below + picture->scenes[layer].count, masks[start].id + SLICE - 1);
        while (end < count && masks[end].id <= last)
            end++;
        CLI_TRY(describe_slice(self, number, layer, below, masks + start, end - start));
    }
    return TRISPAWN_OK;
}

/* A sample in a tar has a whole COCO file of its own. */
static trispawn_status open_sample(cli_bytes *json, const cli_series *series, uint64_t number) {
    CLI_TRY(cli_coco_opening(json, series, 1));
    size_t comma = json->count;
    CLI_TRY(cli_coco_image(json, series, number));
    json->data[comma] = ' ';
    return cli_append(json, CLI_COCO_MIDDLE, strlen(CLI_COCO_MIDDLE));
}

trispawn_status cli_annotate(cli_annotator *self, uint32_t index, const trispawn_mask *masks,
                             size_t count) {
    const cli_series *series = self->easel->series;
    const cli_lot *lot = self->fragment->lot;
    bool alone = series->writes[CLI_FILE_COCO] && series->form == CLI_FORM_TARS;
    cli_bytes *json = &self->coco;
    json->count = self->yolo.count = 0;
    if (alone) {
        CLI_TRY(open_sample(json, series, lot->first + index));
    } else if (lot->first + index == lot->part->first) {
        char head[TRISPAWN_NUMBER_BYTES];
        CLI_TRY(cli_append(json, head,
                           (size_t)(trispawn_format_integer(head, lot->part->count) - head)));
    }
    size_t comma = json->count;
    trispawn_status status = describe_picture(self, lot->first + index, masks, count);
    if (status != TRISPAWN_OK)
        return cli_fail(status, "%s", trispawn_last_error(self->context));
    if (alone) {
        if (count > 0)
            json->data[comma] = ' ';
        CLI_TRY(cli_append(json, CLI_COCO_END, strlen(CLI_COCO_END)));
        CLI_TRY(cli_file(self->filer, CLI_FILE_COCO, index, json->data, json->count));
    } else if (self->fragment->sink.file) {
        CLI_TRY(cli_spool_write(self->fragment, json->data, json->count));
    }
    return cli_file(self->filer, CLI_FILE_YOLO, index, self->yolo.count ? self->yolo.data : "",
                    self->yolo.count);
}
