// trispawn for CImg programs: C++11, with no CUDA header and no nvcc.
//
//     float x[100], y[100], radius[100], angle[100], velocity[100], opacity[100];
//     unsigned char color[100][3];
//     const trispawn::Particles particles(x, y, radius, angle, velocity, color, opacity);
//
//     trispawn::Context context;
//     context.spawn(particles, trispawn::scene_for(image, seed));
//     context.draw(image, particles);
//
// Failures are thrown: CImgArgumentException for a bad value, CImgInstanceException for an
// unsuitable image or too little memory, CImgIOException for a file, CImgException for the GPU.
#ifndef TRISPAWN_CIMG_HPP
#define TRISPAWN_CIMG_HPP

#include <CImg.h>
#include <memory>
#include <trispawn.h>
#include <vector>

namespace trispawn {

using Image = cimg_library::CImg<unsigned char>;

// The rule that equals draw_triangle in the CImg that this program is compiled with.
constexpr trispawn_rule CIMG_RULE =
    cimg_version >= 360 ? TRISPAWN_RULE_CIMG : TRISPAWN_RULE_CIMG_3_5;

// Points at a program's own arrays, which must outlive it.
struct Particles : trispawn_particles {
    // The first `n` elements of each array. Any array may be null.
    Particles(uint64_t n, float *xs, float *ys, float *radii, float *angles, float *velocities,
              unsigned char (*colors)[3], float *opacities)
        : trispawn_particles(TRISPAWN_PARTICLES_INIT) {
        count = n;
        x = xs;
        y = ys;
        radius = radii;
        angle = angles;
        velocity = velocities;
        color = reinterpret_cast<uint8_t *>(colors);
        opacity = opacities;
    }

    // Whole arrays, whose lengths the compiler checks.
    template <size_t N>
    Particles(float (&xs)[N], float (&ys)[N], float (&radii)[N], float (&angles)[N],
              float (&velocities)[N], unsigned char (&colors)[N][3], float (&opacities)[N])
        : Particles(N, xs, ys, radii, angles, velocities, colors, opacities) {}

    // A copy with the arrays that moving reads, each of `count` elements or null. A scene that
    // sways also needs `phase`, and one with a streak `stretch`.
    Particles with_motion(float *vxs, float *vys, float *births = nullptr,
                          float *lives = nullptr) const {
        Particles moving = *this;
        moving.vx = vxs;
        moving.vy = vys;
        moving.birth = births;
        moving.life = lives;
        return moving;
    }
};

// Points at triangles given as x0, y0, x1, y1, x2, y2. Without colours they are white, and without
// opacities opaque.
struct Triangles : trispawn_triangles {
    Triangles(uint64_t n, const float (*points)[6], const unsigned char (*colors)[3] = nullptr,
              const float *opacities = nullptr)
        : trispawn_triangles(TRISPAWN_TRIANGLES_INIT) {
        count = n;
        corners = reinterpret_cast<const float *>(points);
        color = reinterpret_cast<const uint8_t *>(colors);
        opacity = opacities;
    }
};

// The same for polygons of 3 to 64 corners, as in `float quads[n][8]`. CImg's rule takes only
// triangles, so draw the others with Look(TRISPAWN_RULE_SMOOTH) or the sharp rule.
struct Polygons : Triangles {
    template <size_t N>
    Polygons(uint64_t n, const float (*points)[N], const unsigned char (*colors)[3] = nullptr,
             const float *opacities = nullptr)
        : Triangles(n, nullptr, colors, opacities) {
        static_assert(N % 2 == 0 && N >= 6 && N <= 2 * TRISPAWN_MAX_CORNERS,
                      "a polygon is 3 to 64 pairs of x and y");
        corners = reinterpret_cast<const float *>(points);
        sides = N / 2;
    }
};

// Points at what one layer draws, and at a `look` that gives it its own outline, blend and fill.
struct Layer : trispawn_layer {
    Layer(const trispawn_spawn_desc &of, const trispawn_draw_desc *own_look = nullptr)
        : trispawn_layer(TRISPAWN_LAYER_INIT) {
        scene = &of;
        look = own_look;
    }

    Layer(const trispawn_particles &of, const trispawn_draw_desc *own_look = nullptr)
        : trispawn_layer(TRISPAWN_LAYER_INIT) {
        particles = &of;
        look = own_look;
    }

    Layer(const trispawn_triangles &of, const trispawn_draw_desc *own_look = nullptr)
        : trispawn_layer(TRISPAWN_LAYER_INIT) {
        triangles = &of;
        look = own_look;
    }
};

// The default ranges, with positions spread over `image`. Change any field before spawning.
inline trispawn_spawn_desc scene_for(const Image &image, uint64_t seed = 0) {
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    scene.width = static_cast<uint32_t>(image.width());
    scene.height = static_cast<uint32_t>(image.height());
    scene.seed = seed;
    return scene;
}

// Drawing as CImg does it, over what the image holds, with particles turned by velocity * time.
inline trispawn_draw_desc like_cimg(float time = 0) {
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    desc.rule = CIMG_RULE;
    desc.background = TRISPAWN_BACKGROUND_FRAME;
    desc.time = time;
    return desc;
}

// Points at an image's pixels; in a volume, at the first slice, where CImg too draws.
inline trispawn_frame frame_of(const Image &image) {
    if (image.spectrum() != 3 && image.spectrum() != 4)
        throw cimg_library::CImgInstanceException(
            "trispawn: the image needs 3 or 4 channels, and has %d", image.spectrum());
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    frame.pixels = const_cast<uint8_t *>(image.data());
    frame.width = static_cast<uint32_t>(image.width());
    frame.height = static_cast<uint32_t>(image.height());
    frame.channels = static_cast<uint32_t>(image.spectrum());
    frame.layout = TRISPAWN_LAYOUT_PLANAR;
    frame.plane_pitch = image.size() / frame.channels;
    return frame;
}

class Recipe;

// Owns a trispawn_context. Keep one for as long as the program draws; one thread at a time may use
// it. With TRISPAWN_DEVICE_AUTO each call goes to the GPU only if there is one and it pays.
class Context {
  public:
    explicit Context(trispawn_device device = TRISPAWN_DEVICE_AUTO, uint32_t threads = 0) {
        trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
        desc.device = device;
        desc.threads = threads;
        open(desc);
    }

    explicit Context(const trispawn_context_desc &desc) {
        open(desc);
    }

    // Fills every element of the arrays: their length takes the place of scene.count.
    void spawn(const trispawn_particles &particles,
               trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT) {
        scene.count = particles.count;
        check(trispawn_spawn(get(), &scene, &particles));
    }

    // Sets each array of `to` to the particles of `from` as they are at `time`. The two may be the
    // same. Draw the result at time 0.
    void move(const trispawn_particles &from, const trispawn_particles &to,
              const trispawn_spawn_desc &scene, double time) {
        check(trispawn_move(get(), &scene, time, &from, &to));
    }

    // Gives the corners that draw() uses, one row for each particle.
    void corners(const trispawn_particles &particles, float (*points)[6],
                 const trispawn_draw_desc &desc = like_cimg()) {
        check(trispawn_corners(get(), &desc, &particles, reinterpret_cast<float *>(points)));
    }

    // Draws in place. By default these are the pixels of a loop over draw_triangle, with the
    // corners cast to int and a fourth channel drawn with 255. An empty image is left alone.
    Image &draw(Image &image, const trispawn_particles &particles,
                const trispawn_draw_desc &desc = like_cimg()) {
        return draw_with(trispawn_draw_particles, image, particles, desc);
    }

    Image &draw(Image &image, const trispawn_triangles &triangles,
                const trispawn_draw_desc &desc = like_cimg()) {
        return draw_with(trispawn_draw_triangles, image, triangles, desc);
    }

    // Draws in place, a later layer on top. Scenes among them are spawned and moved to desc.time.
    Image &draw_layers(Image &image, const std::vector<Layer> &layers,
                       const trispawn_draw_desc &desc = like_cimg()) {
        if (!image.is_empty()) {
            const trispawn_frame frame = frame_of(image);
            check(trispawn_draw_layers(get(), &desc, layers.data(),
                                       static_cast<uint32_t>(layers.size()), &frame));
        }
        return image;
    }

    // Makes `image` the recipe's picture, of its size, at its time plus `later` frames.
    Image &render(Image &image, const Recipe &recipe, double later = 0);

    // Writes a PNG, JPEG, BMP or TGA file, by its extension, whole or not at all.
    void save(const Image &image, const char *path) {
        const trispawn_frame frame = frame_of(image);
        check(trispawn_save(get(), nullptr, &frame, path));
    }

    // For the rest of the C API: context.check(trispawn_fill(context.get(), ...)).
    trispawn_context *get() const {
        return context_.get();
    }

    void check(trispawn_status status) const {
        const char *message = trispawn_last_error(get());
        switch (status) {
        case TRISPAWN_OK:
            return;
        case TRISPAWN_ERROR_INVALID:
            throw cimg_library::CImgArgumentException("trispawn: %s", message);
        case TRISPAWN_ERROR_MEMORY:
            throw cimg_library::CImgInstanceException("trispawn: %s", message);
        case TRISPAWN_ERROR_FILE:
            throw cimg_library::CImgIOException("trispawn: %s", message);
        default:
            throw cimg_library::CImgException("trispawn: %s", message);
        }
    }

  private:
    void open(const trispawn_context_desc &desc) {
        trispawn_context *made = nullptr;
        const trispawn_status status = trispawn_context_create(&desc, &made);
        context_.reset(made);
        check(status);
    }

    template <class Call, class Shapes>
    Image &draw_with(Call call, Image &image, const Shapes &shapes,
                     const trispawn_draw_desc &desc) {
        if (!image.is_empty()) {
            const trispawn_frame frame = frame_of(image);
            check(call(get(), &desc, &shapes, &frame));
        }
        return image;
    }

    std::unique_ptr<trispawn_context, void (*)(trispawn_context *)> context_{
        nullptr, trispawn_context_destroy};
};

// A trispawn_draw_desc that starts as like_cimg() and owns its texture, which copies share. That
// of CImg's "Filled Triangles" is Look().outline().texture(background, 10).
class Look : public trispawn_draw_desc {
  public:
    explicit Look(trispawn_rule by = CIMG_RULE) : trispawn_draw_desc(like_cimg()) {
        rule = by;
    }

    // Under CImg's rule, draw_triangle(..., color, opacity, ~0U) after each triangle.
    Look &outline(uint32_t rgb = 0xFFFFFF, float width = 1) {
        outline_color = rgb;
        outline_width = width;
        return *this;
    }

    // Fills shapes 0, `every`, 2 * `every` and so on with a copy of `image`.
    Look &texture(const Image &image, uint32_t every = 1) {
        const Context context(TRISPAWN_DEVICE_CPU, 1); // for its messages
        const trispawn_frame frame = frame_of(image);
        trispawn_picture *made = nullptr;
        context.check(trispawn_picture_create(context.get(), &frame, &made));
        picture_.reset(made, trispawn_picture_destroy);
        fill = TRISPAWN_FILL_IMAGE;
        fill_picture = made;
        fill_every = every;
        return *this;
    }

    // Turns particles by velocity * frames.
    Look &at(float frames) {
        time = frames;
        return *this;
    }

  private:
    std::shared_ptr<trispawn_picture> picture_;
};

// Owns a trispawn_recipe: the command line's options, with presets, files and layers.
class Recipe {
  public:
    Recipe() {
        trispawn_recipe *made = nullptr;
        context_.check(trispawn_recipe_create(context_.get(), &made));
        recipe_.reset(made);
    }

    Recipe &preset(const char *name) {
        context_.check(trispawn_recipe_preset(context_.get(), get(), name));
        return *this;
    }

    // Reads an INI file, or a PNG that carries a recipe.
    Recipe &load(const char *path) {
        context_.check(trispawn_recipe_load(context_.get(), get(), path));
        return *this;
    }

    // As in set("radius", "2..9"). After set("layer", NAME), options are that layer's.
    Recipe &set(const char *name, const char *value) {
        context_.check(trispawn_recipe_set(context_.get(), get(), name, value));
        return *this;
    }

    trispawn_recipe *get() const {
        return recipe_.get();
    }

  private:
    Context context_{TRISPAWN_DEVICE_CPU, 1}; // for its messages
    std::unique_ptr<trispawn_recipe, void (*)(trispawn_recipe *)> recipe_{nullptr,
                                                                          trispawn_recipe_destroy};
};

inline Image &Context::render(Image &image, const Recipe &recipe, double later) {
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    check(trispawn_recipe_resolve(get(), recipe.get(), nullptr, nullptr, &frame));
    frame = frame_of(image.assign(frame.width, frame.height, 1, frame.channels));
    check(trispawn_render_recipe(get(), recipe.get(), later, &frame));
    return image;
}

} // namespace trispawn

#endif
