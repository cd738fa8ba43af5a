/* A slow renderer to test against: float64, back to front, one pixel at a time. It shares no code
 * with the library. */
#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include <trispawn.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum reference_coverage {
    REFERENCE_CENTRE,  /* the sharp rule */
    REFERENCE_SAMPLES, /* 16x16 samples */
    REFERENCE_AREA     /* by clipping to the pixel */
} reference_coverage;

/* Draws host triangles over `rgba`, [height][width][4] in levels of 0..255 with straight alpha.
 * Of `desc` it follows the outline and the wrapping. */
void reference_draw(const trispawn_triangles *triangles, const trispawn_draw_desc *desc,
                    reference_coverage coverage, int width, int height, double *rgba);

#ifdef __cplusplus
}
#endif

#endif
