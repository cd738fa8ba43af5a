/* From a distribution to its sampler. */
#ifndef TS_RANDOM_SAMPLER_H
#define TS_RANDOM_SAMPLER_H

#include "core/request.h"

/* How a kind is written as an option, for messages. */
typedef struct ts_form {
    const char *prefix, *separator;
    int count;
    const char *names;
} ts_form;

/* Says what is wrong with a kind's finite arguments, or gives NULL. */
typedef const char *ts_flaw_fn(int kind, const float *args);
trispawn_status ts_check_args(trispawn_context *context, const char *name, const ts_form *form,
                              const float *args, int kind, ts_flaw_fn *find_flaw);

/* `name` is the field or option to blame. It refuses the frame, which is the caller's to settle. */
trispawn_status ts_check_distribution(trispawn_context *context,
                                      const trispawn_distribution *distribution, const char *name);
static inline bool ts_is_constant(const trispawn_distribution *distribution, float value) {
    return distribution->kind == TRISPAWN_DISTRIBUTION_UNIFORM && distribution->args[0] == value &&
           distribution->args[1] == value;
}

trispawn_sampler ts_sampler_of(const trispawn_distribution *distribution);

/* Whether a sampler's least and most are ends that its user gave. */
bool ts_has_ends(const trispawn_sampler *sampler);

#endif
