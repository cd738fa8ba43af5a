/* The module's two forms of FMA, on numbers that the test gives. */
#include <string.h>

#include "core/lanes.h"

/* `count` is a multiple of TS_LANES. */
__attribute__((used, visibility("default"))) void fma_of(float *numbers /* [5][count] */,
                                                         size_t count) {
    const float *a = numbers, *b = a + count, *c = b + count;
    float *alone = numbers + 3 * count, *in_lanes = alone + count;
    for (size_t i = 0; i < count; i++)
        alone[i] = trispawn_fma(a[i], b[i], c[i]);
    for (size_t i = 0; i < count; i += TS_LANES) {
        ts_lanes terms[3];
        for (size_t k = 0; k < 3; k++)
            memcpy(&terms[k], numbers + k * count + i, sizeof terms[k]);
        ts_lanes result = ts_lanes_fma(terms[0], terms[1], terms[2]);
        memcpy(in_lanes + i, &result, sizeof result);
    }
}
