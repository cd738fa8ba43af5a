/* COCO's run-length code. Going down each column in turn, it has the lengths of the runs outside
 * and inside a mask by turns. From the fourth on, each is less the one two before it. A length is
 * spelled five bits a letter, lowest first, with a sixth that says more follow. */
#ifndef TRISPAWN_LABEL_MASKS_H
#define TRISPAWN_LABEL_MASKS_H

#include "label/job.h"

/* Start it as zeros. */
typedef struct ts_mask_coder {
    uint32_t place, runs; /* where the run in hand began, and how many came before it */
    uint32_t earlier[2];  /* the lengths of the last two */
    uint32_t bytes;
} ts_mask_coder;

/* Ends the run in hand before the pixel at `place`. Without `text` it only counts the bytes. */
TS_INLINE void ts_end_run(ts_mask_coder *coder, uint32_t place, char *text) {
    uint32_t length = place - coder->place;
    int32_t rest = (int32_t)(length - (coder->runs > 2 ? coder->earlier[0] : 0));
    coder->earlier[0] = coder->earlier[1];
    coder->earlier[1] = length;
    coder->place = place;
    coder->runs++;
    for (bool more = true; more; coder->bytes++) {
        int32_t bits = rest & 31;
        rest >>= 5;
        more = rest != (bits & 16 ? -1 : 0);
        if (text)
            text[coder->bytes] = (char)('0' + bits + 32 * more);
    }
}

/* The last run, which is left out if it is an empty one outside the mask. */
TS_INLINE void ts_end_mask(ts_mask_coder *coder, const trispawn_frame *ids, char *text) {
    uint32_t end = ids->width * ids->height;
    if (coder->place < end)
        ts_end_run(coder, end, text);
}

#endif
