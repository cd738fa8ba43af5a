/* Animated PNG. A frame is coded as a PNG of its own, and its pixels' chunks are then joined into
 * one, so that a frame's sequence numbers follow from its place and any thread can make it. */
#ifndef TRISPAWN_ENCODE_PNG_FILM_H
#define TRISPAWN_ENCODE_PNG_FILM_H

#include "core/context.h"

trispawn_status ts_check_film(trispawn_context *context, const trispawn_encode_desc *desc,
                              const trispawn_frame *frame);

/* Replaces the whole PNG at *file with its piece of the film, which lasts until the next call. */
trispawn_status ts_film_piece(trispawn_context *context, const trispawn_encode_desc *desc,
                              uint32_t picture, const void **file, size_t *bytes);

#endif
