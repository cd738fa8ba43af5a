/* Big-endian numbers, as PNG and JPEG store them. */
#ifndef TS_CORE_BYTES_H
#define TS_CORE_BYTES_H

#include <stdint.h>

#include "core/linkage.h"

TS_INLINE uint32_t ts_get_be16(const uint8_t *from) {
    return (uint32_t)from[0] << 8 | from[1];
}

TS_INLINE uint32_t ts_get_be32(const uint8_t *from) {
    return ts_get_be16(from) << 16 | ts_get_be16(from + 2);
}

TS_INLINE void ts_put_be32(uint8_t *to, uint32_t value) {
    for (int i = 0; i < 4; i++)
        to[i] = (uint8_t)(value >> (24 - 8 * i));
}

#endif
