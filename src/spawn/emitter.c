/* Checks an emitter, and works out its geometry and its bounds. */
#include <float.h>
#include <math.h>
#include <trispawn/math/distributions.h>
#include <trispawn/math/generators.h>

#include "core/picture.h"
#include "spawn/parts.h"

enum { WHITE_LUMA = 255 * 10000 };

static bool is_mask(trispawn_emitter_kind kind) {
    return kind >= TRISPAWN_EMITTER_IMAGE && kind <= TRISPAWN_EMITTER_DARK;
}

/* Brightness is Rec. 709's luma of the stored values. */
static uint32_t density_of(trispawn_emitter_kind kind, const uint8_t *pixel) {
    uint32_t luma = 2126u * pixel[0] + 7152u * pixel[1] + 722u * pixel[2];
    return pixel[3] * (kind == TRISPAWN_EMITTER_IMAGE  ? luma
                       : kind == TRISPAWN_EMITTER_DARK ? WHITE_LUMA - luma
                                                       : 1);
}

static uint64_t density_of_row(const trispawn_emitter *mask, size_t row) {
    const trispawn_picture *picture = mask->picture;
    uint64_t sum = 0;
    for (size_t column = 0; column < picture->width; column++)
        sum += density_of(mask->kind, picture->pixels + 4 * (row * picture->width + column));
    return sum;
}

static uint64_t key_of(const trispawn_emitter *mask) {
    return trispawn_scene_seed(0, mask->picture->hash + mask->kind) | 1;
}

static trispawn_status check_mask(trispawn_context *context, const trispawn_emitter *mask) {
    if (!mask->picture)
        return ts_invalid(context, "emit is an image, but emitter.picture is NULL");
    if (context->scratch[TS_USE_SPAWN_MASK].in[TS_SPACE_HOST].key == key_of(mask))
        return TRISPAWN_OK;
    for (size_t row = 0; row < mask->picture->height; row++)
        if (density_of_row(mask, row) > 0)
            return TRISPAWN_OK;
    if (mask->kind == TRISPAWN_EMITTER_ALPHA)
        return ts_invalid(context, "emit is an image that is all transparent");
    if (mask->kind == TRISPAWN_EMITTER_DARK)
        return ts_invalid(context, "emit is an image that is all white or transparent, so nothing "
                                   "in it is dark; image:FILE follows brightness");
    if (mask->picture->faint)
        return ts_invalid(context,
                          "emit is a 16-bit image whose values are all below 256 of 65535, "
                          "which is black; scale them up, or save it with 8 bits");
    return ts_invalid(context, "emit is an image that is all black or transparent; for a black "
                               "shape, use alpha:FILE or dark:FILE");
}

static bool is_grid_side(float cells) {
    return cells >= 1 && cells <= TRISPAWN_MAX_GRID && cells == floorf(cells);
}

static const char *flaw_of(int kind, const float *args) {
    if (kind == TRISPAWN_EMITTER_GRID)
        return !is_grid_side(args[0]) || !is_grid_side(args[1])
                   ? "COLUMNS and ROWS must be whole numbers from 1 to 65535"
               : args[2] < 0 || args[2] > 1 ? "JITTER must be from 0 to 1"
                                            : NULL;
    for (int i = 0; i < (kind == TRISPAWN_EMITTER_DISC ? 3 : 4); i++)
        if (fabsf(args[i]) > FLT_MAX / 4)
            return "its positions would be too large for a float";
    if (kind == TRISPAWN_EMITTER_LINE)
        return NULL;
    return args[2] < 0                                          ? "a radius must be 0 or more"
           : kind == TRISPAWN_EMITTER_RING && args[2] > args[3] ? "R0 must not be above R1"
                                                                : NULL;
}

trispawn_status ts_check_emitter(trispawn_context *context, const trispawn_emitter *emitter) {
    static const ts_form forms[] = {
        [TRISPAWN_EMITTER_DISC] = {"disc:", ",", 3, "X,Y,R"},
        [TRISPAWN_EMITTER_RING] = {"ring:", ",", 4, "X,Y,R0,R1"},
        [TRISPAWN_EMITTER_LINE] = {"line:", ",", 4, "X0,Y0,X1,Y1"},
        [TRISPAWN_EMITTER_GRID] = {"grid:", ",", 3, "COLUMNS,ROWS,JITTER"}};
    trispawn_emitter_kind kind = emitter->kind;
    if (kind == TRISPAWN_EMITTER_NONE)
        return TRISPAWN_OK;
    if (is_mask(kind))
        return check_mask(context, emitter);
    if ((unsigned)kind >= TS_COUNT_OF(forms))
        return ts_invalid(context, "emitter.kind is %d, which is no trispawn_emitter_kind",
                          (int)kind);
    return ts_check_args(context, "emit", &forms[kind], emitter->args, (int)kind, flaw_of);
}

static trispawn_sampler between(float a, float b) {
    return (trispawn_sampler){.least = TS_MIN(a, b), .most = TS_MAX(a, b)};
}

static void set_ring(trispawn_spawner *spawner, float x, float y, double inner, float outer) {
    float hole = outer > 0 ? (float)(inner / outer * (inner / outer)) : 0;
    spawner->emitter = TRISPAWN_EMITTER_RING;
    spawner->shape.ring.x = x;
    spawner->shape.ring.y = y;
    spawner->shape.ring.radius = outer;
    spawner->shape.ring.hole = hole;
    spawner->shape.ring.band = 1 - hole;
    spawner->x = between(x - outer, x + outer);
    spawner->y = between(y - outer, y + outer);
}

static void set_line(trispawn_spawner *spawner, const float *ends) {
    spawner->shape.line.x = ends[0];
    spawner->shape.line.y = ends[1];
    spawner->shape.line.dx = ends[2] - ends[0];
    spawner->shape.line.dy = ends[3] - ends[1];
    spawner->x = between(ends[0], ends[0] + spawner->shape.line.dx);
    spawner->y = between(ends[1], ends[1] + spawner->shape.line.dy);
}

void ts_keep_proportions(trispawn_pixel_table *table, bool covers) {
    double width = table->down.length * table->width / table->height,
           height = table->across.length * table->height / table->width;
    bool widens = (width > table->across.length) == covers;
    trispawn_span *span = widens ? &table->across : &table->down;
    double length = TS_MAX(round(widens ? width : height), 1);
    span->start += floor((span->length - length) / 2);
    span->length = length;
}

static trispawn_sampler along(trispawn_span span) {
    float start = (float)span.start;
    return between(start, trispawn_top_of_range(start, (float)(span.start + span.length)));
}

static void place_mask(trispawn_spawner *spawner, const trispawn_picture *picture,
                       trispawn_scaling scaling) {
    trispawn_pixel_table *mask = &spawner->shape.mask;
    *mask = (trispawn_pixel_table){
        NULL, picture->width, picture->height, {0, spawner->width}, {0, spawner->height}};
    if (scaling == TRISPAWN_SCALING_KEEP)
        ts_keep_proportions(mask, false);
    spawner->x = along(mask->across);
    spawner->y = along(mask->down);
}

void ts_set_emitter(trispawn_spawner *spawner, const trispawn_emitter *emitter,
                    trispawn_scaling scaling) {
    const float *args = emitter->args;
    float width = (float)spawner->width, height = (float)spawner->height;
    spawner->emitter = is_mask(emitter->kind) ? TRISPAWN_EMITTER_IMAGE : emitter->kind;
    if (emitter->kind == TRISPAWN_EMITTER_NONE)
        return;
    spawner->x = between(0, trispawn_top_of_range(0, width));
    spawner->y = between(0, trispawn_top_of_range(0, height));
    if (emitter->kind == TRISPAWN_EMITTER_DISC) {
        set_ring(spawner, args[0], args[1], 0, args[2]);
    } else if (emitter->kind == TRISPAWN_EMITTER_RING) {
        set_ring(spawner, args[0], args[1], args[2], args[3]);
    } else if (emitter->kind == TRISPAWN_EMITTER_LINE) {
        set_line(spawner, args);
    } else if (emitter->kind == TRISPAWN_EMITTER_GRID) {
        spawner->shape.grid.columns = (unsigned)args[0];
        spawner->shape.grid.rows = (unsigned)args[1];
        spawner->shape.grid.cell_width = width / args[0];
        spawner->shape.grid.cell_height = height / args[1];
        spawner->shape.grid.jitter = args[2];
    } else {
        place_mask(spawner, emitter->picture, scaling);
    }
}

static uint32_t share_of(uint64_t part, uint64_t whole) {
    return part ? (uint32_t)((double)part / (double)whole * 0x1p31) : 0;
}

/* A density is below 2^30 and there are at most 2^32 of them, so no sum overflows. */
static void sum_mask(const void *source, uint32_t *words) {
    const trispawn_emitter *mask = source;
    const trispawn_picture *picture = mask->picture;
    const uint8_t *pixel = picture->pixels;
    uint32_t *in_rows = words + picture->height;
    uint64_t total = 0, above = 0;
    for (size_t row = 0; row < picture->height; row++)
        total += density_of_row(mask, row);
    for (size_t row = 0; row < picture->height; row++) {
        uint64_t whole = density_of_row(mask, row), left = 0;
        for (size_t column = 0; column < picture->width; column++, pixel += 4) {
            left += density_of(mask->kind, pixel);
            *in_rows++ = share_of(left, whole);
        }
        above += whole;
        words[row] = share_of(above, total);
    }
}

trispawn_status ts_set_mask(trispawn_context *context, trispawn_memory memory, uint32_t layer,
                            trispawn_spawner *spawner, const trispawn_emitter *emitter) {
    trispawn_pixel_table *mask = &spawner->shape.mask;
    return ts_cached_table(context, TS_USE_SPAWN_MASK + layer, memory, key_of(emitter),
                           ((size_t)mask->width + 1) * mask->height, sum_mask, emitter,
                           &mask->words);
}
