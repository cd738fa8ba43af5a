/* Plain arrays of random values. Include <trispawn.h>. */
#ifndef TRISPAWN_FILL_H
#define TRISPAWN_FILL_H

#include "spawn.h"

typedef enum trispawn_element {
    TRISPAWN_ELEMENT_FLOAT32 = 0,
    TRISPAWN_ELEMENT_FLOAT16 = 1,
    TRISPAWN_ELEMENT_BFLOAT16 = 2,
    TRISPAWN_ELEMENT_WORD = 3, /* the generator's raw 32-bit words */
    TRISPAWN_ELEMENT_INT32 = 4 /* integers from int_lo to int_hi, all equally likely */
} trispawn_element;

/* A flat or pitched array. It only points at the elements. */
typedef struct trispawn_array {
    size_t size;
    void *data;               /* aligned to its element */
    trispawn_memory memory;   /* default: host */
    trispawn_element element; /* default: float32 */
    uint64_t columns;         /* elements in a row */
    uint64_t rows;            /* default 1 */
    size_t row_pitch;         /* bytes; default 0: no padding. Padding is never written. */
} trispawn_array;

#define TRISPAWN_ARRAY_INIT                                                                        \
    { sizeof(trispawn_array), NULL, TRISPAWN_MEMORY_HOST, TRISPAWN_ELEMENT_FLOAT32, 0, 1, 0 }
TRISPAWN_API void trispawn_array_init(trispawn_array *array, size_t size);

/* Element (row, column) is made from word offset + row * columns + column of the stream. */
typedef struct trispawn_fill_desc {
    size_t size;
    uint64_t seed;                      /* default 0 */
    uint64_t offset;                    /* default 0 */
    trispawn_generator generator;       /* default: Philox */
    trispawn_distribution distribution; /* of float elements; default 0..1 */
    int64_t int_lo, int_hi;             /* of integer elements, both included; default 0..255 */
} trispawn_fill_desc;

/* clang-format off */
#define TRISPAWN_FILL_DESC_INIT                                                                    \
    {sizeof(trispawn_fill_desc), 0, 0, TRISPAWN_GENERATOR_PHILOX,                                  \
     {TRISPAWN_DISTRIBUTION_UNIFORM, {0, 1}}, 0, 255}
/* clang-format on */
TRISPAWN_API void trispawn_fill_desc_init(trispawn_fill_desc *desc, size_t size);

TRISPAWN_API trispawn_status trispawn_fill(trispawn_context *context,
                                           const trispawn_fill_desc *desc,
                                           const trispawn_array *array);

#endif
