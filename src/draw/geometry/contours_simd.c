/* Contours for the caller. It is built for each instruction set only to have fused multiply-adds.
 */
#include "core/fault.h"
#include "draw/geometry/convert.h"

uint64_t TS_SIMD(ts_find_contours)(const ts_source *source, float inset,
                                   trispawn_contour *contours) {
    for (size_t i = 0; i < source->particles.count; i++) {
        trispawn_contour whole;
        bool is_shape;
        if (!ts_contour_at(source, i, inset > 0 ? &whole : contours + i, &is_shape).finite ||
            !is_shape)
            return ts_fault(is_shape ? TS_FAULT_NOT_FINITE : TS_FAULT_NO_SHAPE, i);
        if (inset > 0)
            ts_inset(&whole, inset, contours + i);
    }
    return 0;
}
