/* What a request says about shapes, even placement and meshes. */
#ifndef TS_SPAWN_SHAPES_H
#define TS_SPAWN_SHAPES_H

#include "core/context.h"
#include "core/text.h"
#include "spawn/attributes.h"

/* As an option spells them, by their `sides`; NULL for 2. */
extern const char *const ts_shape_names[5];
void ts_put_shape(ts_text *text, trispawn_shape shape);

trispawn_status ts_check_shapes(trispawn_context *context, const trispawn_spawn_desc *desc);
ts_attribute_set ts_shape_attributes(const trispawn_spawn_desc *desc);
void ts_set_shapes(trispawn_extra *extra, const trispawn_spawn_desc *desc);
/* A mesh's corners are given in radii, which a power of two leaves exact. */
float ts_mesh_radius(const trispawn_spawn_desc *desc);

#endif
