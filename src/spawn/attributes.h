/* The one table of a particle's attributes, colour aside. Checking, allocating, slicing, copying,
 * storing, the CSV and NPY tables and the Python package all follow from it. A new attribute is a
 * row here, its array in trispawn_particles, and its maths. */
#ifndef TS_SPAWN_ATTRIBUTES_H
#define TS_SPAWN_ATTRIBUTES_H

#include <math.h>
#include <stdbool.h>
#include <trispawn.h>

#include "core/linkage.h"

/* Its name, and its value where its array is NULL. */
#define TS_ATTRIBUTES(X)                                                                           \
    X(x, 0)                                                                                        \
    X(y, 0)                                                                                        \
    X(radius, 0)                                                                                   \
    X(angle, 0)                                                                                    \
    X(velocity, 0)                                                                                 \
    X(opacity, 1)                                                                                  \
    X(vx, 0)                                                                                       \
    X(vy, 0)                                                                                       \
    X(birth, 0)                                                                                    \
    X(life, INFINITY)                                                                              \
    X(phase, 0)                                                                                    \
    X(stretch, 1)                                                                                  \
    X(sides, 3)                                                                                    \
    X(inner, 0)                                                                                    \
    X(irregular, 0)                                                                                \
    X(wobble, 0)                                                                                   \
    X(u0, 0)                                                                                       \
    X(v0, 0)                                                                                       \
    X(u1, 0)                                                                                       \
    X(v1, 0)                                                                                       \
    X(u2, 0)                                                                                       \
    X(v2, 0)

#define TS_ATTRIBUTE_ID(name, absent) TS_ATTRIBUTE_##name,
enum { TS_ATTRIBUTES(TS_ATTRIBUTE_ID) TS_ATTRIBUTE_COUNT };

/* A set of attributes has a bit for each, and one more for the colour. */
typedef uint32_t ts_attribute_set;

#define TS_HAS(name) ((ts_attribute_set)1 << TS_ATTRIBUTE_##name)
#define TS_HAS_COLOR ((ts_attribute_set)1 << TS_ATTRIBUTE_COUNT)
/* What the nine words of a particle give. */
#define TS_BASIC_ATTRIBUTES ((2 * TS_HAS(opacity) - 1) | TS_HAS_COLOR)

/* What only moving reads. */
#define TS_MOTION_ATTRIBUTES                                                                       \
    (TS_HAS(vx) | TS_HAS(vy) | TS_HAS(birth) | TS_HAS(life) | TS_HAS(phase))

#define TS_CORNER_ATTRIBUTES (2 * TS_HAS(v2) - TS_HAS(u0))

/* All that gives a shape but its stretch. */
#define TS_SHAPE_ATTRIBUTES (2 * TS_HAS(v2) - TS_HAS(sides))

TS_INLINE ts_attribute_set ts_attributes_in(const trispawn_particles *particles) {
    ts_attribute_set set = particles->color ? TS_HAS_COLOR : 0;
#define TS_ADD_ATTRIBUTE(name, absent) set |= particles->name ? TS_HAS(name) : 0;
    TS_ATTRIBUTES(TS_ADD_ATTRIBUTE)
    return set;
}

TS_INLINE bool ts_floats_are_aligned(const trispawn_particles *particles, size_t alignment) {
    uintptr_t bits = 0;
#define TS_ADD_ADDRESS(name, absent) bits |= (uintptr_t)particles->name;
    TS_ATTRIBUTES(TS_ADD_ADDRESS)
    return bits % alignment == 0;
}

#endif
