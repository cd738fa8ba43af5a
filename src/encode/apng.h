/* Animated PNG. A frame is coded as a PNG of its own, and its pixels' chunks are then cut anew into
 * as many as the frame's size could need, so that its sequence numbers follow from its place and
 * any thread can make it. */
#ifndef TS_ENCODE_APNG_H
#define TS_ENCODE_APNG_H

#include "core/context.h"

trispawn_status ts_check_apng(trispawn_context *context, const trispawn_encode_desc *desc,
                              const trispawn_frame *frame);

/* Replaces the whole PNG at *file with its piece of the animation, which lasts until the next call.
 */
trispawn_status ts_apng_piece(trispawn_context *context, const trispawn_encode_desc *desc,
                              uint32_t picture, const void **file, size_t *bytes);

#endif
