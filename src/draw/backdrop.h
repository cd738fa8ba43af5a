/* Backgrounds that are pictures in their own right. Only the CPU makes them; a GPU gets a copy. */
#ifndef TS_DRAW_BACKDROP_H
#define TS_DRAW_BACKDROP_H

#include "core/context.h"

/* Each fills one checked host frame. */
trispawn_status ts_make_classic(trispawn_context *context, const trispawn_frame *frame);
trispawn_status ts_stretch_picture(trispawn_context *context, const trispawn_picture *picture,
                                   const trispawn_frame *frame);

#endif
