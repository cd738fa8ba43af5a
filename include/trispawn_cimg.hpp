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
#include <algorithm>
#include <initializer_list>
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

// Points at the pixels of an image of 3 or 4 channels; in a volume, at the first slice, where CImg
// too draws.
inline trispawn_frame frame_of(const Image &image) {
    if (image.spectrum() != 3 && image.spectrum() != 4)
        throw cimg_library::CImgInstanceException(
            "trispawn: a frame has 3 or 4 channels, and the image has %d", image.spectrum());
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    frame.pixels = const_cast<uint8_t *>(image.data());
    frame.width = static_cast<uint32_t>(image.width());
    frame.height = static_cast<uint32_t>(image.height());
    frame.channels = static_cast<uint32_t>(image.spectrum());
    frame.layout = TRISPAWN_LAYOUT_PLANAR;
    frame.plane_pitch = image.size() / frame.channels;
    return frame;
}

// Frames have at least three channels, so an image of one or two works through a wider copy.
namespace detail {

inline bool is_grey(const Image &image) {
    return image.spectrum() == 1 || image.spectrum() == 2;
}

// Those channels of the first slice.
inline Image channels_of(const Image &image, std::initializer_list<unsigned> channels) {
    Image picked(static_cast<unsigned>(image.width()), static_cast<unsigned>(image.height()), 1,
                 static_cast<unsigned>(channels.size()));
    unsigned char *to = picked.data();
    for (const unsigned channel : channels)
        to = std::copy_n(image.data(0, 0, 0, channel), picked.size() / channels.size(), to);
    return picked;
}

// As draw_triangle sees a grey image: channel c goes with channel c of a colour or a texture.
inline Image as_canvas(const Image &grey) {
    return channels_of(grey, {0, grey.spectrum() == 2 ? 1u : 0u, 0});
}

// As a PNG file of CImg's has it: the second channel is alpha.
inline Image as_picture(const Image &grey) {
    return grey.spectrum() == 2 ? channels_of(grey, {0, 0, 0, 1}) : channels_of(grey, {0, 0, 0});
}

// The reverse, by the luma of Rec. 601. With no channel for its alpha, the picture lies on black.
inline Image luma_of(const Image &picture, bool keeps_alpha) {
    Image grey = keeps_alpha ? channels_of(picture, {0, 0}) : channels_of(picture, {0});
    const size_t plane = grey.size() / (keeps_alpha ? 2 : 1);
    for (size_t i = 0; i < plane; i++) {
        const unsigned char *pixel = picture.data() + i;
        const int luma = (77 * pixel[0] + 150 * pixel[plane] + 29 * pixel[2 * plane] + 128) / 256;
        const unsigned char alpha = picture.spectrum() == 4 ? pixel[3 * plane] : 255;
        grey[i] = static_cast<unsigned char>(keeps_alpha ? luma : (luma * alpha + 127) / 255);
        if (keeps_alpha)
            grey[plane + i] = alpha;
    }
    return grey;
}

inline void check_grey_rule(const trispawn_draw_desc &desc) {
    if (desc.rule == TRISPAWN_RULE_IDS)
        throw cimg_library::CImgInstanceException(
            "trispawn: an id takes three bytes, so the ids rule needs an image of 3 or 4 channels");
}

} // namespace detail

class Context;

// The shapes that Context::fit finds, as particles that own their arrays, which copies share.
struct Fit : trispawn_particles {
    Fit() : trispawn_particles(TRISPAWN_PARTICLES_INIT) {}

    // Their picture, antialiased and `scale` times as large: RGB, or RGBA for a cut-out.
    Image image(Context &context, float scale = 1) const;

    trispawn_draw_desc look = TRISPAWN_DRAW_DESC_INIT; // with their background and blend
    uint32_t width = 0, height = 0;                    // of the frame that they are for
    std::shared_ptr<trispawn_buffer> buffer;
};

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
    // corners cast to int. As there, an image of one or two channels takes the first of each
    // colour. A fourth channel is drawn with 255, and an empty image is left alone.
    Image &draw(Image &image, const trispawn_particles &particles,
                const trispawn_draw_desc &desc = like_cimg()) {
        return draw_with(image, desc, [&](const trispawn_frame &frame) {
            return trispawn_draw_particles(get(), &desc, &particles, &frame);
        });
    }

    Image &draw(Image &image, const trispawn_triangles &triangles,
                const trispawn_draw_desc &desc = like_cimg()) {
        return draw_with(image, desc, [&](const trispawn_frame &frame) {
            return trispawn_draw_triangles(get(), &desc, &triangles, &frame);
        });
    }

    // Draws a fit by its own look, at the top left. A cut-out goes over what the image holds.
    Image &draw(Image &image, const Fit &found) {
        trispawn_draw_desc desc = found.look;
        if (desc.background == TRISPAWN_BACKGROUND_TRANSPARENT)
            desc.background = TRISPAWN_BACKGROUND_FRAME;
        return draw(image, found, desc);
    }

    // Draws in place, a later layer on top. Scenes among them are spawned and moved to desc.time.
    Image &draw_layers(Image &image, const std::vector<Layer> &layers,
                       const trispawn_draw_desc &desc = like_cimg()) {
        return draw_with(image, desc, [&](const trispawn_frame &frame) {
            return trispawn_draw_layers(get(), &desc, layers.data(),
                                        static_cast<uint32_t>(layers.size()), &frame);
        });
    }

    // Finds shapes that look like `image`. One channel is grey, and two are grey and alpha.
    Fit fit(const Image &image, const trispawn_fit_desc &desc = TRISPAWN_FIT_DESC_INIT) {
        if (detail::is_grey(image))
            return fit(detail::as_picture(image), desc);
        const trispawn_frame frame = frame_of(image);
        Fit found;
        found.count = desc.count;
        trispawn_buffer *buffer = nullptr;
        check(trispawn_alloc_for_fit(get(), &desc, &found, &buffer));
        found.buffer.reset(buffer, trispawn_buffer_destroy);
        uint32_t background = 0;
        check(trispawn_fit(get(), &desc, &frame, &found, &background));
        if (background == TRISPAWN_FIT_TRANSPARENT)
            found.look.background = TRISPAWN_BACKGROUND_TRANSPARENT;
        else
            found.look.background_color = background;
        found.look.blend = desc.low_poly ? TRISPAWN_BLEND_MESH : TRISPAWN_BLEND_OVER;
        found.width = desc.width ? desc.width : frame.width;
        found.height = desc.height ? desc.height : frame.height;
        return found;
    }

    // Makes `image` the recipe's picture, of its size, at its time plus `later` frames. An image of
    // one channel stays grey, and one of two grey and alpha.
    Image &render(Image &image, const Recipe &recipe, double later = 0);

    // Writes a PNG, JPEG, BMP or TGA file, by its extension, whole or not at all. One channel is
    // grey, and two are grey and alpha.
    void save(const Image &image, const char *path) {
        if (detail::is_grey(image))
            return save(detail::as_picture(image), path);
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

    template <class Call>
    Image &draw_with(Image &image, const trispawn_draw_desc &desc, Call call) {
        if (detail::is_grey(image)) {
            detail::check_grey_rule(desc);
            Image canvas = detail::as_canvas(image);
            check(call(frame_of(canvas)));
            image.draw_image(canvas); // which leaves out the channels that it lacks
        } else if (!image.is_empty()) {
            check(call(frame_of(image)));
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
        if (detail::is_grey(image))
            return texture(detail::as_canvas(image), every);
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

inline Image Fit::image(Context &context, float scale) const {
    const auto scaled = [&](uint32_t side) {
        const float pixels = static_cast<float>(side) * scale + 0.5f;
        if (!(scale > 0 && pixels < TRISPAWN_MAX_SIDE + 1))
            throw cimg_library::CImgArgumentException(
                "trispawn: scale is %g, but must be above 0 and give sides of at most %d px",
                static_cast<double>(scale), TRISPAWN_MAX_SIDE);
        return std::max(static_cast<unsigned>(pixels), 1u);
    };
    Image made(scaled(width), scaled(height), 1,
               look.background == TRISPAWN_BACKGROUND_TRANSPARENT ? 4 : 3);
    trispawn_draw_desc desc = look;
    desc.scale = scale;
    context.draw(made, *this, desc);
    return made;
}

inline Image &Context::render(Image &image, const Recipe &recipe, double later) {
    if (detail::is_grey(image)) {
        trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
        check(trispawn_recipe_resolve_layer(get(), recipe.get(), 0, nullptr, &desc));
        detail::check_grey_rule(desc);
        Image picture;
        return image = detail::luma_of(render(picture, recipe, later), image.spectrum() == 2);
    }
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    check(trispawn_recipe_resolve(get(), recipe.get(), nullptr, nullptr, &frame));
    frame = frame_of(image.assign(frame.width, frame.height, 1, frame.channels));
    check(trispawn_render_recipe(get(), recipe.get(), later, &frame));
    return image;
}

} // namespace trispawn

#endif
