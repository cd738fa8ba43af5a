#include "spawn/shapes.h"

#include <trispawn/math/extra.h>

#include "random/sampler.h"

const char *const ts_shape_names[] = {
    [TRISPAWN_DISC] = "disc", [TRISPAWN_BOX] = "box", [3] = "triangle", [4] = "square"};

void ts_put_shape(ts_text *text, trispawn_shape shape) {
    bool named = shape.inner == 0 && shape.sides < TS_COUNT_OF(ts_shape_names);
    ts_put(text, named ? ts_shape_names[shape.sides] : shape.inner > 0 ? "star:" : "polygon:");
    if (!named)
        ts_put_integer(text, shape.sides);
    if (shape.inner > 0) {
        ts_put(text, ",");
        ts_put_float(text, shape.inner);
    }
}

static trispawn_status check_shape(trispawn_context *context, trispawn_shape shape) {
    if (!(shape.inner >= 0 && shape.inner <= 1))
        return ts_invalid(context, "a star's inner radius is %g, but must be from 0 to 1",
                          shape.inner);
    uint32_t most = TRISPAWN_MAX_CORNERS / (shape.inner > 0 ? 2 : 1);
    if (shape.sides <= most &&
        (shape.sides >= 3 || (shape.sides <= TRISPAWN_BOX && shape.inner == 0)))
        return TRISPAWN_OK;
    return ts_invalid(context, "a %s has %u %s, but must have 3 to %u",
                      shape.inner > 0 ? "star" : "polygon", shape.sides,
                      shape.inner > 0 ? "points" : "sides", most);
}

static trispawn_status check_mesh(trispawn_context *context, const trispawn_spawn_desc *desc) {
    const trispawn_mesh *mesh = &desc->mesh;
    if (mesh->columns - 1 >= TRISPAWN_MAX_GRID || mesh->rows - 1 >= TRISPAWN_MAX_GRID)
        return ts_invalid(context, "mesh has %u columns and %u rows, but must have 1 to %d of each",
                          mesh->columns, mesh->rows, TRISPAWN_MAX_GRID);
    if ((uint64_t)mesh->columns * mesh->rows >
        TS_MAX((uint64_t)desc->width * desc->height, TRISPAWN_MAX_MESH_CELLS))
        return ts_invalid(context,
                          "mesh has %u by %u cells, past the limit of %d or one for each pixel",
                          mesh->columns, mesh->rows, TRISPAWN_MAX_MESH_CELLS);
    if (!(mesh->jitter >= 0 && mesh->jitter <= 1))
        return ts_invalid(context, "the jitter of mesh is %g, but must be from 0 to 1",
                          mesh->jitter);
    const char *rival = desc->shape_count     ? "shape"
                        : desc->irregular > 0 ? "irregular"
                        : desc->burst > 1     ? "burst"
                        : desc->placement     ? "placement"
                        : desc->emitter.kind  ? "emit"
                                              : NULL;
    return rival
               ? ts_invalid(context,
                            "mesh and %s cannot be used together: a mesh sets every corner", rival)
               : TRISPAWN_OK;
}

trispawn_status ts_check_shapes(trispawn_context *context, const trispawn_spawn_desc *desc) {
    TS_TRY(ts_check_distribution(context, &desc->stretch, "stretch"));
    if (!(desc->irregular >= 0 && desc->irregular <= 1))
        return ts_invalid(context, "irregular is %g, but must be from 0 to 1", desc->irregular);
    if ((unsigned)desc->placement > TRISPAWN_PLACEMENT_EVEN)
        return ts_invalid(context, "placement is %d, which is no trispawn_placement",
                          (int)desc->placement);
    if (desc->shape_count > TRISPAWN_MAX_SHAPES)
        return ts_invalid(context, "shape_count is %u, past the limit of %d", desc->shape_count,
                          TRISPAWN_MAX_SHAPES);
    for (uint32_t i = 0; i < desc->shape_count; i++)
        TS_TRY(check_shape(context, desc->shapes[i]));
    return desc->mesh.columns || desc->mesh.rows ? check_mesh(context, desc) : TRISPAWN_OK;
}

ts_attribute_set ts_shape_attributes(const trispawn_spawn_desc *desc) {
    ts_attribute_set set = (ts_is_constant(&desc->stretch, 1) ? 0 : TS_HAS(stretch)) |
                           (desc->irregular > 0 ? TS_HAS(irregular) | TS_HAS(wobble) : 0) |
                           (desc->mesh.columns ? TS_CORNER_ATTRIBUTES : 0);
    for (uint32_t i = 0; i < TS_MIN(desc->shape_count, TRISPAWN_MAX_SHAPES); i++)
        set |= desc->shapes[i].inner > 0    ? TS_HAS(sides) | TS_HAS(inner)
               : desc->shapes[i].sides != 3 ? TS_HAS(sides)
                                            : 0;
    return set;
}

float ts_mesh_radius(const trispawn_spawn_desc *desc) {
    int exponent;
    (void)frexpf(TS_MAX((float)desc->width / (float)desc->mesh.columns,
                        (float)desc->height / (float)desc->mesh.rows),
                 &exponent);
    return ldexpf(1, exponent);
}

void ts_set_shapes(trispawn_extra *extra, const trispawn_spawn_desc *desc) {
    extra->samplers[TRISPAWN_EXTRA_STRETCH] = ts_sampler_of(&desc->stretch);
    extra->even = desc->placement == TRISPAWN_PLACEMENT_EVEN;
    extra->irregular = desc->irregular;
    extra->shape_count = TS_MAX(desc->shape_count, 1);
    extra->shapes[0] = (trispawn_shape){3, 0};
    memcpy(extra->shapes, desc->shapes, desc->shape_count * sizeof *desc->shapes);
}
