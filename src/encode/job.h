/* A checked request to encode, as the encoders take it. */
#ifndef TS_ENCODE_JOB_H
#define TS_ENCODE_JOB_H

#include "core/context.h"
#include "core/pixels.h"

TS_BEGIN_C

/* Takes the next part of a picture's file. Only large pictures come in more than one. */
typedef trispawn_status (*ts_deliver_fn)(void *user, uint32_t picture, const void *part,
                                         size_t bytes, bool last);

typedef struct ts_encode_job {
    trispawn_frame frame;
    trispawn_format format;   /* never auto */
    trispawn_encoder encoder; /* never auto */
    uint32_t jpeg_quality;
    const char *const *recipes; /* [frame.count], or NULL */
    ts_deliver_fn deliver;
    void *user;
} ts_encode_job;

static inline const char *ts_recipe_of(const ts_encode_job *job, size_t picture) {
    return job->recipes ? job->recipes[picture] : NULL;
}

/* Copies `pixels` of a host frame's row, starting with the one at `from`, interleaved. */
void ts_interleave(uint8_t *to, const uint8_t *from, const trispawn_frame *frame, size_t pixels);

TS_END_C

#endif
