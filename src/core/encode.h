/* A checked request to encode, as the encoders take it. */
#ifndef TS_CORE_ENCODE_H
#define TS_CORE_ENCODE_H

#include "core/context.h"
#include "core/frame.h"

TS_BEGIN_C

typedef struct ts_encode_job {
    trispawn_frame frame;
    trispawn_format format; /* never auto */
    uint32_t jpeg_quality;
    const char *const *recipes; /* [frame.count], or NULL */
    trispawn_receive_fn receive;
    void *user;
} ts_encode_job;

static inline const char *ts_recipe_of(const ts_encode_job *job, size_t picture) {
    return job->recipes ? job->recipes[picture] : NULL;
}

/* Hands a finished file to the caller. */
static inline trispawn_status ts_deliver(trispawn_context *context, const ts_encode_job *job,
                                         uint32_t picture, const void *file, size_t bytes) {
    if (job->receive(job->user, picture, file, bytes) != 0)
        return ts_fail(context, TRISPAWN_CANCELLED, "cancelled");
    return TRISPAWN_OK;
}

/* Copies one row of a host frame, interleaved. */
void ts_gather_row(const trispawn_frame *frame, size_t picture, size_t y, uint8_t *to);

TS_END_C

#endif
