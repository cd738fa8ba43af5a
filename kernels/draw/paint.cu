// Picks a pass its kernel. Those for figures are compiled apart, and so at the same time.
#include "draw/paint.cuh"

#include "draw/cimg_rules.cuh"

trispawn_status ts_launch_paint(trispawn_context *context, const GpuPass &work) {
    const ts_style &style = work.pass.style;
    bool dressed = style.outline_width > 0 || style.fill != TRISPAWN_FILL_FLAT;
    auto launch = style.corners                     ? ts_launch_figures
                  : work.pass.kind == TS_PASS_PROBE ? launch_paint<Cimg<TS_PASS_PROBE, false>>
                  : work.pass.kind == TS_PASS_CIMG
                      ? (dressed ? launch_paint<Cimg<TS_PASS_CIMG, true>>
                                 : launch_paint<Cimg<TS_PASS_CIMG, false>>)
                  : ts_samples_centres(style.rule) ? launch_paint<Sharp>
                                                   : launch_paint<Smooth>;
    return launch(context, work);
}
