/* Motion and layers on one CPU thread, and a fountain beside a loop that steps it for AGG. */
#include <agg2/agg_rasterizer_scanline_aa.h>
#include <agg2/agg_scanline_u.h>

#include "support/motion.h"

static trispawn_spawn_desc fountain() {
    trispawn_spawn_desc scene = Scene{"", 100000, 1920, 1080, {1.5f, 4}, {0.1f, 0.5f}}.desc();
    scene.emitter = {TRISPAWN_EMITTER_DISC, {960, 1050, 9}, nullptr};
    scene.speed = trispawn_uniform(20, 38);
    scene.direction = trispawn_uniform(-110, -70);
    scene.gravity[1] = 0.67f;
    scene.drag = 0.008f;
    scene.loop = 90;
    scene.birth = trispawn_uniform(0, 90);
    scene.life = trispawn_uniform(60, 90);
    scene.opacity_over_life = {2, {1, 0}};
    return scene;
}

/* The usual particle system: each frame steps every particle, and starts a spent one again. */
class SteppedFountain {
  public:
    std::vector<uint8_t> pixels;

    SteppedFountain(const trispawn_spawn_desc &scene, const trispawn_particles &born)
        : pixels(size_t{3} * scene.width * scene.height), scene_(scene), born_(born),
          drops_(born.count) {
        rasterizer_.clip_box(0, 0, scene.width, scene.height);
        for (size_t i = 0; i < born.count; i++)
            restart(i, (float)scene.loop - born.birth[i]);
    }

    void frame() {
        const Step one = step_of(1);
        std::fill(pixels.begin(), pixels.end(), 0);
        for (size_t i = 0; i < drops_.size(); i++) {
            advance(drops_[i], one);
            if (drops_[i].age >= (float)scene_.loop)
                restart(i, drops_[i].age - (float)scene_.loop);
            if (drops_[i].age < born_.life[i])
                draw(i);
        }
    }

  private:
    struct Drop {
        float x, y, vx, vy, age;
    };
    struct Step {
        float frames, kept, coast, fall;
    };

    Step step_of(float frames) const {
        double drag = scene_.drag, coast = -std::expm1(-drag * frames) / drag;
        return {frames, float(1 - drag * coast), float(coast), float((frames - coast) / drag)};
    }

    void advance(Drop &d, Step step) const {
        const float g = scene_.gravity[1];
        d = {d.x + d.vx * step.coast, d.y + d.vy * step.coast + g * step.fall, d.vx * step.kept,
             d.vy * step.kept + g * step.coast, d.age + step.frames};
    }

    void restart(size_t i, float age) {
        drops_[i] = {born_.x[i], born_.y[i], born_.vx[i], born_.vy[i], 0};
        advance(drops_[i], step_of(age));
    }

    void draw(size_t i) {
        const Drop &d = drops_[i];
        const float angle = (born_.angle[i] + born_.velocity[i] * d.age) * 0.01745329f;
        const float dx = born_.radius[i] * std::cos(angle), dy = born_.radius[i] * std::sin(angle);
        rasterizer_.reset();
        rasterizer_.move_to_d(d.x + dx, d.y + dy);
        for (float side : {0.8660254f, -0.8660254f})
            rasterizer_.line_to_d(d.x - dx / 2 - side * dy, d.y - dy / 2 + side * dx);
        if (!rasterizer_.rewind_scanlines())
            return;
        const float opacity = born_.opacity[i] * (1 - d.age / born_.life[i]);
        unsigned light[3];
        for (size_t c = 0; c < 3; c++)
            light[c] = unsigned(257 * opacity * (float)born_.color[3 * i + c]);
        scanline_.reset(rasterizer_.min_x(), rasterizer_.max_x());
        while (rasterizer_.sweep_scanline(scanline_))
            add_scanline(light);
    }

    /* AGG's own "plus" needs an alpha channel, and does more work than this. */
    void add_scanline(const unsigned *light) {
        const auto *span = scanline_.begin();
        for (unsigned left = scanline_.num_spans(); left > 0; left--, span++) {
            uint8_t *to = &pixels[3 * ((size_t)scanline_.y() * scene_.width + span->x)];
            for (int x = 0; x < span->len; x++)
                for (size_t c = 0; c < 3; c++, to++)
                    *to =
                        (uint8_t)std::min(*to + ((light[c] * span->covers[x] + 32768) >> 16), 255U);
        }
    }

    trispawn_spawn_desc scene_;
    trispawn_particles born_;
    std::vector<Drop> drops_;
    agg::rasterizer_scanline_aa<> rasterizer_;
    agg::scanline_u8 scanline_;
};

template <class Timer> static void beside_agg(trispawn_context *context, Timer ms) {
    const trispawn_spawn_desc scene = fountain();
    trispawn_particles born = TRISPAWN_PARTICLES_INIT;
    Buffer arrays;
    born.count = scene.count;
    check(context, trispawn_alloc_for_scene(context, &scene, &born, &arrays));
    check(context, trispawn_spawn(context, &scene, &born));
    SteppedFountain peer(scene, born);
    Picture picture(context, scene.width, scene.height, TRISPAWN_MEMORY_HOST);
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    desc.blend = TRISPAWN_BLEND_ADD;
    auto ours = [&] {
        desc.time++;
        check(context, trispawn_render(context, &scene, &desc, &picture.frame));
    };
    ours();
    peer.frame();
    const std::vector<uint8_t> bytes = picture.bytes(context), black(bytes.size());
    require(mean_difference(bytes, peer.pixels) < 0.05 * mean_difference(bytes, black),
            "the fountain is unlike the peer's");
    report_by_turns(
        "CPU fountain, added light", ms, ours, "steps and AGG", [&] { peer.frame(); }, 4);
}

int main(int argc, char **argv) {
    trispawn_context *context = open_context(TRISPAWN_DEVICE_CPU, 1);
    auto ms = [](auto work) { return host_ms(work); };
    if (chosen(argc, argv, "moving"))
        bench_moving("CPU", context, TRISPAWN_MEMORY_HOST, ms);
    if (chosen(argc, argv, "flow"))
        bench_flow("CPU", context, TRISPAWN_MEMORY_HOST, ms, 1 / 1.5);
    for (const Scene &scene : {HD, DUST})
        if (chosen(argc, argv, "layers"))
            bench_layers("CPU", context, TRISPAWN_MEMORY_HOST, scene, ms);
    if (chosen(argc, argv, "fountain"))
        beside_agg(context, ms);
    trispawn_context_destroy(context);
}
