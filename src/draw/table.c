/* A table of the caller's own rows gets from a scene the columns that it lacks. */
#include "draw/geometry/convert.h"
#include "draw/job.h"
#include "spawn/spawn.h"

trispawn_status trispawn_complete_table(trispawn_context *context, const trispawn_spawn_desc *desc,
                                        uint32_t pictures, int moves, trispawn_particles *particles,
                                        trispawn_triangles *triangles, trispawn_buffer **buffer) {
    ts_convert_job convert = {0};
    trispawn_particles own;
    trispawn_spawn_desc scene;
    TS_TRY(ts_enter(context));
    if (!buffer)
        return ts_invalid(context, "buffer is NULL");
    *buffer = NULL;
    TS_TRY(ts_read_particles(context, &own, particles));
    if (triangles) {
        TS_TRY(ts_read_triangles(context, &convert.source, triangles));
        if (triangles->memory != own.memory || triangles->count != own.count)
            return ts_invalid(context, "triangles and particles must have one memory and count");
        own.opacity = (float *)triangles->opacity;
        own.color = (uint8_t *)triangles->color;
        own.color_pitch = triangles->color_pitch;
    }
    if (pictures == 0 || own.count % pictures)
        return ts_invalid(context, "pictures is %u, but must divide the count", pictures);
    TS_TRY(ts_read_scene_of_table(context, &scene, desc, &own));
    scene.count = own.count / pictures;

    ts_attribute_set has = ts_attributes_in(&own);
    ts_attribute_set unread = moves ? 0 : TS_MOTION_ATTRIBUTES | TS_HAS(velocity);
    ts_attribute_set wanted = ts_attributes_set_by(&scene) & ~has & ~unread;
    if (triangles || own.u0)
        wanted &= ~(TS_HAS(radius) | TS_SHAPE_ATTRIBUTES);
    ts_attribute_set posed = 0;
    if (triangles && (wanted | (has & ~unread)) & ~(TS_HAS(opacity) | TS_HAS_COLOR))
        posed = TS_CORNER_ATTRIBUTES;
    if (posed && triangles->sides > 3)
        return ts_invalid(context,
                          "polygons of %zu corners cannot turn or move: only triangles can",
                          triangles->sides);
    if (triangles && (posed || wanted))
        posed |= TS_HAS(x) | TS_HAS(y) | TS_HAS(radius);
    if (!(wanted | posed) || own.count == 0)
        return TRISPAWN_OK;

    trispawn_particles added = ts_only(&own, 0);
    added.color_pitch = 3;
    TS_TRY(ts_alloc_particles(context, wanted | posed, &added, buffer));
    convert.particles = ts_only(&added, posed);
    ts_take_arrays(&own, &convert.particles);
    if (posed)
        TS_TRY(TS_BACKEND(own.memory, convert)(context, &convert));
    added = ts_only(&added, wanted);
    TS_TRY(ts_spawn_rest(context, &scene, pictures, &own, &added));
    ts_take_arrays(&own, &added);
    *particles = own;
    if (triangles)
        *triangles = (trispawn_triangles){
            sizeof *triangles, own.count, own.memory,      own.u0 ? NULL : triangles->corners,
            own.opacity,       own.color, own.color_pitch, triangles->sides};
    return TRISPAWN_OK;
}
