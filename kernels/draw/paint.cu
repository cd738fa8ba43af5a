// Picks a pass its kernel. Each family has a file of its own, so that a driver which must compile
// them compiles only those that are used.
#include "draw/paint.cuh"

trispawn_status ts_launch_paint(trispawn_context *context, const GpuPass &work) {
    const ts_style &style = work.pass.style;
    auto launch = style.primitive == TS_FIGURES      ? ts_launch_figures
                  : style.primitive == TS_SOFT_DISCS ? ts_launch_soft_discs
                  : work.pass.kind != TS_PASS_BLEND  ? ts_launch_cimg
                  : ts_samples_centres(style.rule)   ? launch_paint<Sharp>
                                                     : launch_paint<Smooth>;
    return launch(context, work);
}
