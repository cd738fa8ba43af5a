/* From the parts of a request to their checked and worked-out forms. */
#ifndef TS_API_SAMPLER_H
#define TS_API_SAMPLER_H

#include "api/spawn.h"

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
trispawn_sampler ts_sampler_of(const trispawn_distribution *distribution);

/* Whether a sampler's least and most are ends that its user gave. */
bool ts_has_ends(const trispawn_sampler *sampler);

trispawn_status ts_check_emitter(trispawn_context *context, const trispawn_emitter *emitter);

/* Sets the spawner's emitter and shape, but for a mask's table. With an emitter, the x and y
 * samplers keep only its bounds. */
void ts_set_emitter(trispawn_spawner *spawner, const trispawn_emitter *emitter);
trispawn_status ts_set_mask(trispawn_context *context, trispawn_memory memory,
                            trispawn_spawner *spawner, const trispawn_picture *picture);

trispawn_status ts_check_coloring(trispawn_context *context, const trispawn_spawn_desc *desc);

/* After the spawner's samplers and emitter. */
trispawn_status ts_set_coloring(trispawn_context *context, trispawn_memory memory,
                                trispawn_spawner *spawner, const trispawn_spawn_desc *desc);

#endif
