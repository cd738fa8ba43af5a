/* Checks what is to be drawn, and how. */
#include <inttypes.h>

#include "core/picture_set.h"
#include "draw/job.h"
#include "spawn/parts.h"
#include "spawn/spawner.h"

TS_DEFINE_INIT(trispawn_draw_desc, desc, TRISPAWN_DRAW_DESC_INIT)
TS_DEFINE_INIT(trispawn_triangles, triangles, TRISPAWN_TRIANGLES_INIT)
TS_DEFINE_INIT(trispawn_layer, layer, TRISPAWN_LAYER_INIT)

static trispawn_status check_cimg(trispawn_context *context, const trispawn_draw_desc *desc) {
    bool wide = desc->outline_width > 0 && desc->outline_width != 1;
    const char *wish = desc->wrap ? "wrap"
                       : wide     ? "draw an outline of another width than 1"
                       : desc->blend != TRISPAWN_BLEND_OVER ? "take another blend"
                       : desc->fill == TRISPAWN_FILL_SOFT   ? "fill softly"
                       : desc->fill == TRISPAWN_FILL_IMAGE && desc->fill_set
                           ? "fill from several pictures"
                           : NULL;
    if (wish && ts_is_cimg(desc->rule))
        return ts_invalid(context, "the cimg rules cannot %s: use the smooth or the sharp rule",
                          wish);
    return TRISPAWN_OK;
}

static trispawn_status check_fill(trispawn_context *context, const trispawn_draw_desc *desc) {
    const trispawn_picture_set *set = desc->fill_set;
    const trispawn_picture *picture =
        set ? &set->members[set->longest].picture : desc->fill_picture;
    if ((unsigned)desc->fill > TRISPAWN_FILL_IMAGE)
        return ts_invalid(context, "fill is %d, which is no trispawn_fill_kind", (int)desc->fill);
    if (desc->fill != TRISPAWN_FILL_FLAT && desc->fill_every == 0)
        return ts_invalid(context, "fill_every is 0, but must be 1 or more");
    if (desc->fill != TRISPAWN_FILL_IMAGE)
        return TRISPAWN_OK;
    if (!picture)
        return ts_invalid(context, "the fill is an image, but fill_picture is NULL");
    if (set && desc->fill_picture)
        return ts_invalid(context, "fill_picture and fill_set cannot be used together");
    bool is_file = set && set->folder;
    if (TS_MAX(picture->width, picture->height) > TRISPAWN_MAX_FILL_SIDE)
        return ts_invalid(context, "%s%s is %ux%u, past the limit of %d px a side for a fill",
                          is_file ? set->folder : "",
                          is_file ? set->listing.files[set->longest].name : "the picture",
                          picture->width, picture->height, TRISPAWN_MAX_FILL_SIDE);
    return TRISPAWN_OK;
}

static trispawn_status check_background(trispawn_context *context, const trispawn_draw_desc *desc) {
    if ((unsigned)desc->background > TRISPAWN_BACKGROUND_CROP)
        return ts_invalid(context, "background is %d, which is no trispawn_background",
                          (int)desc->background);
    if (desc->background_color > 0xFFFFFF)
        return ts_invalid(context, "background_color is 0x%X, not 0xRRGGBB",
                          desc->background_color);
    trispawn_coloring_kind colors = desc->background_colors.kind;
    if (desc->background == TRISPAWN_BACKGROUND_PALETTE)
        return colors == TRISPAWN_COLORING_PALETTE || colors == TRISPAWN_COLORING_RAMP
                   ? ts_check_stops(context, &desc->background_colors)
                   : ts_invalid(context, "background_colors must be a palette or a ramp");
    if (desc->background == TRISPAWN_BACKGROUND_CROP && desc->background_set)
        return desc->background_picture
                   ? ts_invalid(context,
                                "background_picture and background_set cannot be used together")
                   : TRISPAWN_OK;
    if (desc->background >= TRISPAWN_BACKGROUND_PICTURE && !desc->background_picture)
        return ts_invalid(context, "the background is a picture, but background_picture is NULL");
    return TRISPAWN_OK;
}

trispawn_status ts_read_draw_desc(trispawn_context *context, trispawn_draw_desc *desc,
                                  const trispawn_draw_desc *given) {
    *desc = (trispawn_draw_desc)TRISPAWN_DRAW_DESC_INIT;
    if (given)
        TS_TRY(ts_read_struct(context, desc, given, "draw_desc"));
    if ((unsigned)desc->rule > TRISPAWN_RULE_IDS)
        return ts_invalid(context, "rule is %d, which is no trispawn_rule", (int)desc->rule);
    TS_TRY(check_background(context, desc));
    if (desc->outline_color > 0xFFFFFF)
        return ts_invalid(context, "outline_color is 0x%X, not 0xRRGGBB", desc->outline_color);
    if (!isfinite(desc->outline_width) || desc->outline_width < 0)
        return ts_invalid(context, "outline_width is %g, but must be finite and 0 or more",
                          desc->outline_width);
    if (!isfinite(desc->scale) || desc->scale <= 0)
        return ts_invalid(context, "scale is %g, but must be finite and above 0", desc->scale);
    if (!isfinite(desc->time))
        return ts_invalid(context, "time is %g, but must be finite", desc->time);
    if (desc->wrap > 1)
        return ts_invalid(context, "wrap is %u, but must be 0 or 1", desc->wrap);
    if ((unsigned)desc->scaling > TRISPAWN_SCALING_STRETCH)
        return ts_invalid(context, "scaling is %d, which is no trispawn_scaling",
                          (int)desc->scaling);
    if (!(desc->shutter >= 0 && desc->shutter <= TRISPAWN_MAX_MOTION))
        return ts_invalid(context, "shutter is %g, but must be from 0 to %g", desc->shutter,
                          TRISPAWN_MAX_MOTION);
    if ((unsigned)desc->blend > TRISPAWN_BLEND_MESH)
        return ts_invalid(context, "blend is %d, which is no trispawn_blend", (int)desc->blend);
    TS_TRY(check_fill(context, desc));
    return check_cimg(context, desc);
}

ts_source ts_empty_source(const trispawn_draw_desc *desc, const trispawn_draw_desc *look) {
    ts_source source = {.time = desc->time, .scale = desc->scale, .box = {1, 1}};
    const trispawn_picture *sprite = look->fill_picture;
    if (look->fill == TRISPAWN_FILL_IMAGE && sprite && look->scaling == TRISPAWN_SCALING_KEEP)
        ts_fit_box(sprite->width, sprite->height, source.box);
    return source;
}

ts_sprites ts_sprites_of(const trispawn_draw_desc *look) {
    if (look->fill != TRISPAWN_FILL_IMAGE || !look->fill_set)
        return (ts_sprites){0};
    return (ts_sprites){.seed = ts_seed_of_layer(look->seed, look->layer),
                        .scene = look->scene,
                        .first = look->first,
                        .count = look->fill_set->count,
                        .fits = look->scaling == TRISPAWN_SCALING_KEEP};
}

trispawn_status ts_read_drawn_particles(trispawn_context *context, ts_source *source,
                                        const trispawn_particles *given) {
    trispawn_particles p;
    TS_TRY(ts_read_particles(context, &p, given));
    if (p.count > 0 && (!p.x || !p.y || !p.radius))
        return ts_invalid(context, "particles.%s is NULL, but corners need x, y and radius",
                          !p.x   ? "x"
                          : !p.y ? "y"
                                 : "radius");
    bool has_corners = !(TS_CORNER_ATTRIBUTES & ~ts_attributes_in(&p));
    source->particles =
        ts_only(&p, ~(TS_MOTION_ATTRIBUTES | (has_corners ? 0 : TS_CORNER_ATTRIBUTES)));
    return TRISPAWN_OK;
}

trispawn_status ts_read_triangles(trispawn_context *context, ts_source *source,
                                  const trispawn_triangles *triangles) {
    trispawn_triangles t = TRISPAWN_TRIANGLES_INIT;
    TS_TRY(ts_read_struct(context, &t, triangles, "triangles"));
    TS_TRY(ts_use_memory(context, t.memory, "triangles.memory"));
    if (t.count > 0 && !t.corners)
        return ts_invalid(context, "triangles.corners is NULL");
    if (t.color_pitch < 3)
        return ts_invalid(context, "triangles.color_pitch is %zu, but must be 3 or more",
                          t.color_pitch);
    source->sides = (uint32_t)t.sides;
    if (t.sides > TRISPAWN_MAX_CORNERS || t.sides < 3)
        return ts_invalid(context, "triangles.sides is %zu, but must be 3 to %d", t.sides,
                          TRISPAWN_MAX_CORNERS);
    if (t.count > PTRDIFF_MAX / TS_MAX(t.color_pitch, source->sides * sizeof(float[2])))
        return ts_invalid(context, "triangles.count is %" PRIu64 ", more than memory can hold",
                          t.count);
    TS_TRY(ts_check_pointer(context, t.corners, sizeof(float), t.memory, "triangles.corners"));
    TS_TRY(ts_check_pointer(context, t.opacity, sizeof(float), t.memory, "triangles.opacity"));
    TS_TRY(ts_check_pointer(context, t.color, 1, t.memory, "triangles.color"));
    source->corners = t.corners;
    source->particles = (trispawn_particles){.count = t.count,
                                             .memory = t.memory,
                                             .opacity = (float *)t.opacity,
                                             .color = (uint8_t *)t.color,
                                             .color_pitch = t.color_pitch};
    return TRISPAWN_OK;
}

static trispawn_status read_style(const ts_draw_job *job, ts_layer *layer,
                                  const trispawn_draw_desc *given) {
    trispawn_draw_desc look = job->desc;
    if (given)
        TS_TRY(ts_read_draw_desc(job->context, &look, given));
    look.rule = job->desc.rule;
    TS_TRY(check_cimg(job->context, &look));
    layer->source = ts_empty_source(&job->desc, &look);
    bool ids = look.rule == TRISPAWN_RULE_IDS;
    float outline = look.outline_width * (ts_is_cimg(look.rule) ? 1 : job->desc.scale);
    layer->fill_picture = look.fill == TRISPAWN_FILL_IMAGE ? look.fill_picture : NULL;
    layer->sprites = ts_sprites_of(&look);
    layer->fill_set = layer->sprites.count ? look.fill_set : NULL;
    layer->style = (ts_style){
        .rule = look.rule,
        .width = job->frame.width,
        .height = job->frame.height,
        .outline_width = ids || outline < TS_THINNEST_OUTLINE ? 0 : outline,
        .outline_color = look.outline_color,
        .blend = ids ? TRISPAWN_BLEND_OVER : look.blend,
        .fill = ids && look.fill != TRISPAWN_FILL_IMAGE ? TRISPAWN_FILL_FLAT : look.fill,
        .fill_every = look.fill_every,
    };
    if (layer->fill_picture)
        layer->style.texture =
            (ts_texture){NULL, look.fill_picture->width, look.fill_picture->height};
    return TRISPAWN_OK;
}

/* Gives the most corners of any shape, and says whether the layer has any but plain triangles. */
static trispawn_status count_corners(const ts_draw_job *job, const ts_layer *layer, uint32_t *most,
                                     bool *shaped) {
    const trispawn_particles *arrays = &layer->source.particles;
    const trispawn_spawn_desc *scene = &layer->scene;
    if (!layer->spawns) {
        *most = TS_MAX(layer->source.sides, 3);
        *shaped = *most > 3 || arrays->sides || arrays->inner;
        return arrays->sides || arrays->inner ? ts_measure_corners(job, layer, most) : TRISPAWN_OK;
    }
    *shaped = ts_attributes_of(scene) & TS_HAS(sides);
    *most = *shaped && scene->shape_count ? 0 : 3;
    for (uint32_t i = 0; *shaped && i < scene->shape_count; i++)
        *most = TS_MAX(*most, (uint32_t)ts_corner_count((float)scene->shapes[i].sides,
                                                        scene->shapes[i].inner));
    return TRISPAWN_OK;
}

static trispawn_status choose_primitive(const ts_draw_job *job, ts_layer *layer) {
    ts_style *style = &layer->style;
    bool is_mesh = layer->spawns && layer->scene.mesh.columns, shaped;
    uint32_t corners;
    TS_TRY(count_corners(job, layer, &corners, &shaped));
    if (ts_is_cimg(style->rule))
        return shaped ? ts_invalid(
                            job->context,
                            "the cimg rules take only triangles: use the smooth or the sharp rule")
                      : TRISPAWN_OK;
    if (is_mesh && style->blend == TRISPAWN_BLEND_OVER && style->rule != TRISPAWN_RULE_IDS)
        style->blend = TRISPAWN_BLEND_MESH;
    if (corners == 0 && ts_softens_discs(style) && style->fill_every == 1)
        style->primitive = TS_SOFT_DISCS;
    else if (shaped || style->blend == TRISPAWN_BLEND_MESH || style->fill != TRISPAWN_FILL_FLAT)
        style->primitive = TS_FIGURES;
    style->corners = style->primitive == TS_FIGURES ? TS_MAX(corners, 3) : 0;
    return TRISPAWN_OK;
}

static trispawn_status read_scene(const ts_draw_job *job, ts_layer *layer,
                                  const trispawn_spawn_desc *given) {
    trispawn_spawn_desc *scene = &layer->scene;
    TS_TRY(ts_read_spawn_desc(job->context, scene, given));
    if (scene->scene > UINT64_MAX - (job->frame.count - 1))
        return ts_invalid(job->context, "%u scenes from scene %" PRIu64 " run past the last one",
                          job->frame.count, scene->scene);
    scene->wrap |= job->desc.wrap;
    layer->count = scene->count;
    layer->sprites.seed = scene->seed;
    layer->sprites.scene = scene->scene;
    layer->sprites.first = scene->first;
    layer->moves = ts_moves(scene);
    return ts_check_time(job->context, scene, job->time);
}

/* The caller's particles, which have been read, move as the scene says. */
static trispawn_status read_motion(const ts_draw_job *job, ts_layer *layer,
                                   const trispawn_layer *given) {
    trispawn_particles motion = ts_only(given->particles, TS_MOTION_ATTRIBUTES);
    ts_take_arrays(&layer->source.particles, &motion);
    TS_TRY(ts_read_scene_of_table(job->context, &layer->scene, given->scene, &motion));
    TS_TRY(ts_check_movable(job->context, &layer->scene, &motion));
    layer->scene.wrap |= job->desc.wrap;
    layer->moves = ts_moves(&layer->scene) || ts_attributes_in(&motion);
    return ts_check_time(job->context, &layer->scene, job->time);
}

static trispawn_status read_layer(const ts_draw_job *job, ts_layer *layer,
                                  const trispawn_layer *given) {
    trispawn_context *context = job->context;
    trispawn_layer own = TRISPAWN_LAYER_INIT;
    TS_TRY(ts_read_struct(context, &own, given, "layer"));
    if (!own.triangles == !(own.scene || own.particles))
        return ts_invalid(context, "a layer needs a scene, particles or both, or else triangles");
    layer->spawns = own.scene && !own.particles;
    layer->moves = false;
    TS_TRY(read_style(job, layer, own.look));
    if (layer->spawns)
        return read_scene(job, layer, own.scene);
    TS_TRY(own.particles ? ts_read_drawn_particles(context, &layer->source, own.particles)
                         : ts_read_triangles(context, &layer->source, own.triangles));
    layer->count = layer->source.particles.count / job->frame.count;
    if (layer->source.particles.count % job->frame.count)
        return ts_invalid(context,
                          "frame.count is %u, which must divide the arrays' count, %" PRIu64,
                          job->frame.count, layer->source.particles.count);
    return own.scene ? read_motion(job, layer, &own) : TRISPAWN_OK;
}

trispawn_status ts_read_draw_job(ts_draw_job *job, const trispawn_draw_desc *desc,
                                 const trispawn_layer *layers, uint32_t count) {
    trispawn_context *context = job->context;
    TS_TRY(ts_check_layer_count(context, layers, count));
    TS_TRY(ts_read_draw_desc(context, &job->desc, desc));
    job->time = job->desc.time;
    job->layer_count = count;
    for (uint32_t i = 0; i < count; i++) {
        ts_layer *layer = &job->layers[i];
        TS_TRY(read_layer(job, layer, layers + i));
        TS_TRY(choose_primitive(job, layer));
        if (layer->spawns)
            TS_TRY(ts_bound_scene(job, layer));
        layer->style.below = job->count;
        if (__builtin_add_overflow(job->count, layer->count, &job->count))
            return ts_invalid(context, "the layers' counts add up to more than 2^64 - 1");
    }
    const trispawn_spawn_desc *bottom = layers->scene;
    job->desc.seed = bottom ? bottom->seed : job->desc.seed;
    job->desc.scene = bottom ? bottom->scene : job->desc.scene;
    bool ids = job->desc.rule == TRISPAWN_RULE_IDS;
    if (ids && job->count > TRISPAWN_MAX_IDS)
        return ts_invalid(context,
                          "count is %" PRIu64 ", but an id map numbers at most %d triangles",
                          job->count, TRISPAWN_MAX_IDS);
    if (!ids && job->desc.background == TRISPAWN_BACKGROUND_TRANSPARENT && job->frame.channels != 4)
        return ts_invalid(context, "a transparent background needs a frame of 4 channels");
    return TRISPAWN_OK;
}
