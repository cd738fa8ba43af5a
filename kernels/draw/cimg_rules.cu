// The paint kernels for the cimg rules.
#include "draw/cimg_rules.cuh"
#include "draw/paint.cuh"

trispawn_status ts_launch_cimg(trispawn_context *context, const GpuPass &work) {
    const ts_style &style = work.pass.style;
    bool dressed = style.outline_width > 0 || style.fill != TRISPAWN_FILL_FLAT;
    auto launch = work.pass.kind == TS_PASS_PROBE ? launch_paint<Cimg<TS_PASS_PROBE, false>>
                  : dressed                       ? launch_paint<Cimg<TS_PASS_CIMG, true>>
                                                  : launch_paint<Cimg<TS_PASS_CIMG, false>>;
    return launch(context, work);
}
