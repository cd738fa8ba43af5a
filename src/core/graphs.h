/* GPU memory that CUDA graphs hold: kernels/core/graphs.cu, or gpu_absent.c in a CPU-only build.
 *
 * A graph may be launched at any time, on any stream, and after its context is gone. So it has
 * scratch memory of its own, and it shares with the context only tables, which nobody writes again,
 * and the word that faults are reported in. */
#ifndef TS_CORE_GRAPHS_H
#define TS_CORE_GRAPHS_H

#include "core/context.h"

TS_BEGIN_C

/* Identifies the capture that the context's stream is in, or is 0. No two captures have one. */
uint64_t ts_current_capture(const trispawn_context *context);

/* During a capture: device memory that lives as long as the graph and its launches. */
trispawn_status ts_graph_allocate(trispawn_context *context, size_t bytes, void **data);

/* During a capture: makes a block of the context's device memory live at least as long as the
 * graph. It sets block->shared, and the context then leaves the block with ts_let_go, and never
 * frees it. */
trispawn_status ts_graph_share(trispawn_context *context, ts_block *block);
void ts_let_go(ts_shared *shared);

/* Outside a capture: frees what nobody holds any more, in this context's CUDA context. */
void ts_graphs_collect(const trispawn_context *context);

/* For a context that has let go of its blocks, before ts_gpu_stop. */
void ts_graphs_stop(trispawn_context *context);

TS_END_C

#endif
