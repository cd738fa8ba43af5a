/* Draws pictures with id maps of what can be seen in them. visibility.h has the method. */
#include <inttypes.h>

#include "core/gpu.h"
#include "draw/job.h"
#include "label/visibility.h"

/* A dropped veil may uncover a shape that shows through it, or another veil. */
enum { ROUNDS_WITH_VEILS = 8 };

typedef struct annotation {
    ts_draw_job pictures, ids;
    ts_layer picture_layers[TRISPAWN_MAX_LAYERS], id_layers[TRISPAWN_MAX_LAYERS];
    ts_sight_job sight;
    trispawn_frame before; /* what the frames held, if that is the background */
    uint32_t left_out;     /* the verdicts that the drawing in hand leaves out */
} annotation;

static trispawn_status leave_out(void *user, uint32_t picture, ts_pass *pass) {
    const annotation *self = user;
    const ts_draw_job *job = &self->pictures;
    const ts_layer *layer = job->layers + job->layer_count - 1;
    while (layer->style.below > pass->first)
        layer--;
    ts_leave_out_job slice = {
        pass->source, layer->style,      self->sight.sightings + picture * job->count + pass->first,
        pass->count,  self->sight.count, self->left_out,
        NULL};
    TS_TRY(ts_reserve(job->context, TS_USE_LABEL_OPACITIES, (ts_space)job->backend,
                      pass->source.particles.count * sizeof(float), &slice.opacities));
    pass->source.particles.opacity = slice.opacities;
    return TS_BACKEND(job->backend, leave_out)(job->context, &slice);
}

static trispawn_status draw_without(annotation *self, ts_draw_job job, uint32_t verdicts) {
    self->left_out = verdicts;
    job.filter = leave_out;
    job.filter_user = self;
    return ts_draw_with_shutter(&job);
}

static trispawn_status sight(annotation *self, ts_sight_step step) {
    self->sight.step = step;
    return TS_BACKEND(self->ids.backend, sight)(self->ids.context, &self->sight);
}

/* A graph cannot ask the GPU, and takes every step. */
static trispawn_status judge(annotation *self, ts_sight_step step, uint32_t *any) {
    trispawn_context *context = self->ids.context;
    bool on_gpu = self->ids.backend == TRISPAWN_MEMORY_DEVICE;
    TS_TRY(ts_clear(context, self->ids.backend, self->sight.any, sizeof *any));
    TS_TRY(sight(self, step));
    *any = 1;
    if (on_gpu && ts_gpu_outside_capture(context, "waits") != TRISPAWN_OK)
        return TRISPAWN_OK;
    TS_TRY(ts_copy_rows(context, on_gpu, any, 0, self->sight.any, 0, sizeof *any, 1));
    return on_gpu ? ts_gpu_wait(context) : TRISPAWN_OK;
}

static trispawn_status compare_without(annotation *self, uint32_t verdicts) {
    ts_draw_job redrawn = self->pictures;
    redrawn.frame = self->sight.other;
    if (self->before.pixels)
        TS_TRY(ts_copy_frame(redrawn.context, &redrawn.frame, &self->before));
    TS_TRY(draw_without(self, redrawn, verdicts));
    return sight(self, TS_COMPARE);
}

/* Whether a shape may cover most of what lies under it. */
static bool can_hide(const ts_draw_job *job) {
    for (const ts_layer *layer = job->layers; layer < job->layers + job->layer_count; layer++)
        if (layer->style.blend != TRISPAWN_BLEND_ADD && layer->style.fill != TRISPAWN_FILL_SOFT &&
            (!layer->spawns || ts_sampler_of(&layer->scene.opacity).most > 0.5f))
            return true;
    return false;
}

/* The GPU is not asked. */
static bool may_have_suspects(const annotation *self) {
    const ts_sight_job *work = &self->sight;
    bool any = self->ids.backend == TRISPAWN_MEMORY_DEVICE;
    for (size_t i = 0; !any && i < (size_t)work->ids.count * work->count; i++)
        any = work->sightings[i].verdict == TS_SUSPECT;
    return any;
}

/* A dropped shape's pixels go to a shape that stays, which must look the same there. So occluded
 * shapes are left out too, and suspects that prove visible are put back for a second look. */
static trispawn_status compare_suspects(annotation *self) {
    const uint32_t unproved = 1 << TS_SUSPECT | 1 << TS_OCCLUDED;
    if (!can_hide(&self->pictures))
        return compare_without(self, 1 << TS_SUSPECT);
    TS_TRY(compare_without(self, unproved));
    return may_have_suspects(self) ? compare_without(self, unproved) : TRISPAWN_OK;
}

static trispawn_status drop_unseen(annotation *self, int rounds) {
    for (uint32_t any = 1; rounds-- > 0;) {
        TS_TRY(sight(self, TS_COUNT_EDGES));
        TS_TRY(judge(self, TS_FIND_SUSPECTS, &any));
        if (!any)
            break;
        TS_TRY(compare_suspects(self));
        TS_TRY(judge(self, TS_DROP_SUSPECTS, &any));
        if (!any)
            break;
        TS_TRY(draw_without(self, self->ids, rounds > 0 ? 1 << TS_DROPPED : ~(1u << TS_SEEN)));
    }
    return TRISPAWN_OK;
}

/* 0 if it may be less than solid. */
static float solid_opacity(const ts_layer *layer) {
    const trispawn_spawn_desc *scene = &layer->scene;
    if (!layer->spawns || scene->opacity_over_life.count ||
        layer->style.blend == TRISPAWN_BLEND_ADD || layer->style.fill == TRISPAWN_FILL_SOFT)
        return 0;
    float least = ts_sampler_of(&scene->opacity).least;
    return least >= TS_SOLID_OPACITY ? TS_MIN(least, 1) : 0;
}

/* Solid shapes of random colours or pictures match what lies under them too seldom to be worth the
 * search. */
static bool can_vanish(const ts_draw_job *job, const ts_layer *layer) {
    const double tolerated = 1e-3;
    const trispawn_spawn_desc *scene = &layer->scene;
    if (solid_opacity(layer) == 0 || scene->radius_over_life.count || job->desc.shutter > 0 ||
        ts_sampler_of(&scene->stretch).least < 0.25f ||
        ts_sampler_of(&scene->radius).least * job->desc.scale < 1)
        return true;
    if (layer->fill_set)
        return false;
    if (scene->coloring.kind != TRISPAWN_COLORING_CHANNELS ||
        layer->style.fill != TRISPAWN_FILL_FLAT || layer->style.outline_width > 0 ||
        scene->burst > 1)
        return true;
    const trispawn_channel_range ranges[] = {scene->red, scene->green, scene->blue};
    double share = 1, alike = 2 * TS_UNSEEN_LEVELS / solid_opacity(layer) + 1;
    for (int c = 0; c < 3; c++)
        share *= fmin(alike / (ranges[c].hi - ranges[c].lo + 1), 1);
    return share > tolerated;
}

static int count_rounds(const ts_draw_job *job) {
    int rounds = 0;
    for (const ts_layer *layer = job->layers; layer < job->layers + job->layer_count; layer++)
        if (job->desc.rule != TRISPAWN_RULE_IDS && can_vanish(job, layer))
            rounds = TS_MAX(rounds, solid_opacity(layer) > 0 ? 1 : ROUNDS_WITH_VEILS);
    return rounds;
}

/* For the pictures without their suspects, and for the background if the frames are that. */
static trispawn_status find_frames(annotation *self) {
    const ts_draw_job *job = &self->pictures;
    trispawn_frame *other = &self->sight.other;
    *other = ts_packed_frame(&job->frame, job->backend);
    size_t bytes = other->frame_pitch * other->count;
    bool keeps = job->desc.background == TRISPAWN_BACKGROUND_FRAME;
    TS_TRY(ts_reserve(job->context, TS_USE_LABEL_REDRAWN, (ts_space)job->backend,
                      keeps ? 2 * bytes : bytes, &other->pixels));
    if (!keeps)
        return TRISPAWN_OK;
    self->before = *other;
    self->before.pixels += bytes;
    return ts_copy_frame(job->context, &self->before, &job->frame);
}

static trispawn_status annotate(annotation *self, const trispawn_frame *pieces) {
    ts_draw_job *job = &self->pictures;
    ts_sight_job *work = &self->sight;
    int rounds = job->count ? count_rounds(job) : 0;
    if (rounds > 0)
        TS_TRY(find_frames(self));
    TS_TRY(ts_draw_with_shutter(job));
    if (rounds == 0 && !pieces)
        return ts_draw_with_shutter(&self->ids);
    size_t shapes = job->frame.count * job->count + 1; /* the spare one holds `any` */
    TS_TRY(ts_reserve(job->context, TS_USE_LABEL_SIGHTINGS, (ts_space)job->backend,
                      shapes * sizeof *work->sightings, &work->sightings));
    TS_TRY(ts_clear(job->context, job->backend, work->sightings, shapes * sizeof *work->sightings));
    work->any = &work->sightings[shapes - 1].edges;
    work->ids = self->ids.frame;
    work->pictures = job->frame;
    work->count = (uint32_t)job->count;
    TS_TRY(draw_without(self, self->ids, 1 << TS_DROPPED));
    TS_TRY(drop_unseen(self, rounds));
    if (!pieces)
        return TRISPAWN_OK;
    work->other = *pieces;
    return sight(self, TS_NUMBER_PIECES);
}

static trispawn_status read_map(trispawn_context *context, trispawn_frame *map,
                                const trispawn_frame *given, const trispawn_frame *pictures) {
    TS_TRY(ts_read_frame(context, map, given));
    if (map->width != pictures->width || map->height != pictures->height ||
        map->count != pictures->count || map->memory != pictures->memory)
        return ts_invalid(context, "an id map must have the size, count and memory of its picture");
    return TRISPAWN_OK;
}

trispawn_status trispawn_annotate(trispawn_context *context, const trispawn_draw_desc *desc,
                                  const trispawn_layer *layers, uint32_t count,
                                  const trispawn_frame *pictures, const trispawn_frame *ids,
                                  const trispawn_frame *pieces) {
    annotation self = {.pictures = {.context = context, .layers = self.picture_layers},
                       .ids = {.context = context, .layers = self.id_layers}};
    trispawn_frame own_pieces;
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_frame(context, &self.pictures.frame, pictures));
    TS_TRY(read_map(context, &self.ids.frame, ids, pictures));
    TS_TRY(pieces ? read_map(context, &own_pieces, pieces, pictures) : TRISPAWN_OK);
    TS_TRY(ts_read_draw_job(&self.pictures, desc, layers, count));
    trispawn_draw_desc as_ids = self.pictures.desc;
    as_ids.rule = TRISPAWN_RULE_IDS;
    TS_TRY(ts_read_draw_job(&self.ids, &as_ids, layers, count));
    if (pieces && self.ids.count > TRISPAWN_MAX_IDS / TRISPAWN_WRAP_PIECES)
        return ts_invalid(context, "count is %" PRIu64 ", past the limit of %d for wrapped pieces",
                          self.ids.count, TRISPAWN_MAX_IDS / TRISPAWN_WRAP_PIECES);
    for (uint32_t i = 0; i < count; i++)
        if (layers[i].triangles ||
            (layers[i].particles && layers[i].particles->memory != ids->memory))
            return ts_invalid(context, "annotating takes scenes, or particles beside the frames");
    self.pictures.backend = self.ids.backend = pictures->memory;
    return annotate(&self, pieces ? &own_pieces : NULL);
}
