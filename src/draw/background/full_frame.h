/* Backgrounds that are pictures in their own right. Only the CPU makes them; a GPU gets a copy. */
#ifndef TS_DRAW_BACKGROUND_FULL_FRAME_H
#define TS_DRAW_BACKGROUND_FULL_FRAME_H

#include "core/context.h"

/* Each fills one checked host frame. */
trispawn_status ts_make_classic(trispawn_context *context, const trispawn_frame *frame);
trispawn_status ts_resample_picture(trispawn_context *context, const trispawn_picture *picture,
                                    trispawn_scaling scaling, const trispawn_frame *frame);

#endif
