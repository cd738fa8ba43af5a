// The paint kernels for figures.
#include "draw/figure_rules.cuh"

#include "draw/paint.cuh"

trispawn_status ts_launch_figures(trispawn_context *context, const GpuPass &work) {
    const ts_style &style = work.pass.style;
    bool dressed = style.outline_width > 0 || style.blend == TRISPAWN_BLEND_MESH;
    auto launch = ts_samples_centres(style.rule) ? launch_paint<Figure<true, true>>
                  : dressed                      ? launch_paint<Figure<false, true>>
                                                 : launch_paint<Figure<false, false>>;
    return launch(context, work);
}
