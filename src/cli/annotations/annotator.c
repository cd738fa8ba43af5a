#include "cli/annotations/annotator.h"

#include <math.h>
#include <stdlib.h>

#include "cli/annotations/coco.h"
#include "cli/annotations/coco_files.h"
#include "cli/annotations/yolo.h"

enum {
    SLICE = 1024, /* particles spawned at a time */
    CONTOURS = 32 /* found at a time: they are large, and should stay in the nearest cache */
};

trispawn_status cli_open_annotator(cli_annotator *self, cli_render_target *target,
                                   cli_sample_writer *writer, cli_ordered_buffer *fragment) {
    const cli_series *series = target->series;
    *self = (cli_annotator){.target = target, .writer = writer, .fragment = fragment};
    trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
    desc.device = TRISPAWN_DEVICE_CPU;
    desc.threads = 1;
    self->contours = malloc(CONTOURS * sizeof *self->contours);
    if (series->category_count > 1)
        self->categories = calloc(series->shapes + 1, sizeof *self->categories);
    bool made = self->contours && (self->categories || series->category_count <= 1) &&
                trispawn_context_create(&desc, &self->context) == TRISPAWN_OK;
    for (uint32_t i = 0; made && i < target->requests.layer_count; i++) {
        trispawn_spawn_desc scene = target->requests.scenes[i];
        trispawn_particles *slice = &self->slices[i];
        *slice = (trispawn_particles)TRISPAWN_PARTICLES_INIT;
        slice->count = scene.count = TS_MIN(scene.count, SLICE);
        made = trispawn_alloc_for_scene(self->context, &scene, slice, &self->buffers[i]) ==
               TRISPAWN_OK;
        slice->color = NULL;
    }
    return made ? TRISPAWN_OK : cli_no_memory();
}

void cli_close_annotator(cli_annotator *self) {
    for (uint32_t i = 0; i < TRISPAWN_MAX_LAYERS; i++)
        trispawn_buffer_destroy(self->buffers[i]);
    trispawn_context_destroy(self->context);
    cli_free_polygon(&self->polygon);
    free(self->contours);
    free(self->categories);
    free(self->coco.data);
    free(self->yolo.data);
}

static uint32_t shape_id_of(const cli_annotator *self, const trispawn_mask *mask) {
    return (mask->id - 1) % (uint32_t)self->target->series->shapes + 1;
}

static uint32_t category_of(const cli_annotator *self, const trispawn_mask *mask) {
    return self->categories ? (uint32_t)self->categories[shape_id_of(self, mask) - 1] : 1;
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

/* A particle that a loop brings to life again starts another track. */
static uint64_t track_of(const cli_annotator *self, const trispawn_particles *shown, size_t i,
                         uint32_t shape_id) {
    const cli_series *series = self->target->series;
    double loop = series->requests.scenes->loop, lives = 0;
    if (loop > 0 && shown->life) {
        double age = series->start - (shown->birth ? shown->birth[i] : 0);
        lives = floor((age + (double)self->number * series->step) / loop) - floor(age / loop);
    }
    return series->step ? (uint64_t)lives * series->shapes + shape_id : 0;
}

/* Moves a wrapped shape by whole frames, to the copy that the mask is a piece of. */
static void move_to_piece(trispawn_contour *contour, const trispawn_mask *mask,
                          const trispawn_frame *frame) {
    float *const centre[] = {&contour->x, &contour->y};
    for (int axis = 0; axis < 2; axis++) {
        float side = (float)(axis ? frame->height : frame->width);
        float middle = (float)(mask->box[axis] + mask->box[2 + axis]) / 2;
        float by = side * roundf((middle - *centre[axis]) / side);
        *centre[axis] += by;
        for (uint32_t k = 0; k < contour->corners; k++)
            contour->points[k][axis] += by;
    }
}

/* `shown` has a moved particle of the layer for each mask. The first has the index `first`. */
static trispawn_status describe(cli_annotator *self, uint32_t layer, uint64_t first,
                                const trispawn_particles *shown, const trispawn_mask *masks) {
    const trispawn_requests *requests = &self->target->requests;
    trispawn_draw_desc look = requests->looks[layer];
    look.time = 0;
    look.scene = requests->scenes[layer].scene;
    look.first = first;
    for (size_t i = 0; i < shown->count; i++) {
        __builtin_prefetch(masks[i].counts);
        __builtin_prefetch(masks[i].counts + masks[i].bytes - 1);
    }
    TS_TRY(trispawn_contours(self->context, &look,
                             &(trispawn_layer){.size = sizeof(trispawn_layer), .particles = shown},
                             0, self->contours));
    for (size_t i = 0; i < shown->count; i++) {
        uint32_t id = shape_id_of(self, &masks[i]);
        cli_instance instance = {self->number,
                                 &masks[i],
                                 id,
                                 category_of(self, &masks[i]),
                                 track_of(self, shown, i, id),
                                 &self->contours[i]};
        if (look.wrap)
            move_to_piece(instance.contour, instance.mask, &requests->frame);
        TS_TRY(cli_coco_annotation(&self->coco, self->target->series, &instance));
    }
    return TRISPAWN_OK;
}

/* The masks lie within a slice of the layer, whose ids follow `below`. */
static trispawn_status describe_slice(cli_annotator *self, uint32_t layer, uint64_t below,
                                      const trispawn_mask *masks, size_t count) {
    const trispawn_requests *requests = &self->target->requests;
    trispawn_spawn_desc scene = requests->scenes[layer];
    trispawn_particles slice = self->slices[layer];
    scene.first += masks[0].id - 1 - below;
    slice.count = scene.count = masks[count - 1].id - masks[0].id + 1;
    TS_TRY(trispawn_spawn(self->context, &scene, &slice));
    TS_TRY(trispawn_move(self->context, &scene, requests->draw.time, &slice, &slice));
    /* A sprite of a set follows from its index, which gathering several would lose. */
    const size_t at_once = requests->looks[layer].fill_set ? 1 : CONTOURS;
    for (size_t done = 0; done < count; done += slice.count) {
        slice.count = TS_MIN(count - done, at_once);
        gather(&slice, masks[0].id, masks + done, slice.count);
        TS_TRY(describe(self, layer, scene.first + (masks[done].id - masks[0].id), &slice,
                        masks + done));
    }
    return TRISPAWN_OK;
}

/* Only stretches that have a shape which shows are spawned. Each further piece of wrapped shapes
 * goes through the layers again. */
static trispawn_status describe_picture(cli_annotator *self, const trispawn_mask *masks,
                                        size_t count) {
    const trispawn_requests *requests = &self->target->requests;
    uint64_t below = 0;
    uint32_t layer = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        for (; masks[start].id > below + requests->scenes[layer].count;
             layer = (layer + 1) % requests->layer_count)
            below += requests->scenes[layer].count;
        uint64_t last = TS_MIN(below + requests->scenes[layer].count, masks[start].id + SLICE - 1);
        while (end < count && masks[end].id <= last)
            end++;
        TS_TRY(describe_slice(self, layer, below, masks + start, end - start));
    }
    return TRISPAWN_OK;
}

static trispawn_status write_coco(cli_annotator *self, uint32_t index, const trispawn_mask *masks,
                                  size_t count) {
    const cli_series *series = self->target->series;
    cli_bytes *json = &self->coco;
    json->count = 0;
    if (!series->joins_coco) { /* a sample has a whole file of its own */
        TS_TRY(cli_coco_opening(json, series, 1));
        size_t comma = json->count;
        TS_TRY(cli_coco_image(json, series, self->number));
        json->data[comma] = ' ';
        TS_TRY(cli_append(json, CLI_COCO_MIDDLE, strlen(CLI_COCO_MIDDLE)));
    }
    size_t comma = json->count;
    trispawn_status status = describe_picture(self, masks, count);
    if (status != TRISPAWN_OK)
        return cli_fail(status, "%s", trispawn_last_error(self->context));
    if (series->joins_coco)
        return cli_add_to_fragment(self->fragment, json);
    if (count > 0)
        json->data[comma] = ' ';
    TS_TRY(cli_append(json, CLI_COCO_END, strlen(CLI_COCO_END)));
    return cli_write_sample(self->writer, CLI_COCO, index, json->data, json->count);
}

static trispawn_status add_yolo_line(cli_annotator *self, const trispawn_mask *mask) {
    const trispawn_frame *frame = &self->target->requests.frame;
    if (!self->target->series->segments)
        return cli_yolo_box(&self->yolo, frame, category_of(self, mask), mask);
    TS_TRY(cli_trace_polygon(&self->polygon, mask, frame->height));
    return cli_yolo_polygon(&self->yolo, frame, category_of(self, mask), &self->polygon);
}

trispawn_status cli_annotate(cli_annotator *self, uint32_t index, const trispawn_mask *masks,
                             size_t count) {
    const cli_series *series = self->target->series;
    const trispawn_requests *requests = &self->target->requests;
    trispawn_layer layers[TRISPAWN_MAX_LAYERS];
    self->number = self->fragment->item->first + index;
    TS_TRY(cli_aim_target(self->target, self->context, self->number));
    if (self->categories)
        TS_TRY(trispawn_categories(self->context, cli_category_layers(series, requests, layers),
                                   requests->layer_count, 1, 1, TRISPAWN_MEMORY_HOST,
                                   self->categories));
    if (self->fragment->sink.file || cli_has_file(series, CLI_COCO))
        TS_TRY(write_coco(self, index, masks, count));
    self->yolo.count = 0;
    for (size_t i = 0; series->writes[CLI_YOLO] && i < count; i++)
        TS_TRY(add_yolo_line(self, &masks[i]));
    return cli_write_sample(self->writer, CLI_YOLO, index, self->yolo.count ? self->yolo.data : "",
                            self->yolo.count);
}
