/* What a mistyped value was probably meant to be. */
#ifndef TS_CORE_SPELLING_H
#define TS_CORE_SPELLING_H

#include "core/text.h"

/* A value that was refused. */
typedef struct ts_refusal {
    const char *name, *text;
    const char *complaint; /* such as "must be yes or no" */
    const char *words;     /* text whose words may have been meant; NULL for the complaint's */
    /* If set, CSS's colours are tried too, and only text that this accepts is suggested. */
    bool (*accepts)(const void *user, const char *text);
    const void *user;
} ts_refusal;

#define TS_REFUSAL_BYTES 768

/* Writes and returns "NAME is 'TEXT'; did you mean 'OTHER'?" if one word of the text looks
 * mistyped, or else "NAME is 'TEXT', but COMPLAINT". */
const char *ts_describe_refusal(const ts_refusal *refusal, char message[TS_REFUSAL_BYTES]);

#endif
