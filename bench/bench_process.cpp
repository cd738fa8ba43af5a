/* `trispawn render` as a whole process: beside a CImg program that saves with stock stb, and with
 * `--device auto` beside the better device. TRISPAWN names the command. */
#include <filesystem>
#include <fstream>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

#define cimg_display 0
#include <CImg.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#include <stb/stb_image_write.h>
#pragma GCC diagnostic pop

#include "support/cimg_peer.h"

using Words = std::vector<std::string>;

constexpr Scene CROWD{"crowd", 30000000, 3840, 2160, {0.5f, 1.5f}, {0.3f, 1}};
constexpr Scene SCENES[] = {CLASSIC, HD, DENSE, DUST, HAZE, CROWD};

/* Makes the peer's scene, and hands `take` each triangle's corners, colour and opacity. */
template <class Take> static void each_triangle(const Scene &scene, Take take) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): the same scene on every run
    auto between = [&](float lo, float hi) {
        return std::uniform_real_distribution<float>(lo, hi)(random);
    };
    for (uint64_t i = 0; i < scene.count; i++) {
        float x = between(0, (float)scene.width), y = between(0, (float)scene.height);
        float radius = between(scene.radius[0], scene.radius[1]), angle = between(0, 6.2831853f);
        int xs[3], ys[3];
        unsigned char color[3];
        for (int k = 0; k < 3; k++, angle += 2.0943951f) {
            xs[k] = (int)(x + radius * std::cos(angle));
            ys[k] = (int)(y + radius * std::sin(angle));
            color[k] = (unsigned char)random();
        }
        take(xs, ys, color, between(scene.opacity[0], scene.opacity[1]));
    }
}

/* The peer, which is this program run again. */
static int draw_with_cimg(const Scene &scene, const char *path) {
    cimg_library::CImg<unsigned char> image(scene.width, scene.height, 1, 3, 0);
    each_triangle(scene, [&](const int *xs, const int *ys, const uint8_t *color, float opacity) {
        image.draw_triangle(xs[0], ys[0], xs[1], ys[1], xs[2], ys[2], color, opacity);
    });
    image.permute_axes("cxyz");
    return !stbi_write_png(path, (int)scene.width, (int)scene.height, 3, image.data(), 0);
}

/* Its file must hold the very pixels that the cimg rule gives for its triangles. */
static void check_peer(const Scene &scene, const std::string &path) {
    std::vector<float> corners, opacities;
    std::vector<uint8_t> colors;
    each_triangle(scene, [&](const int *xs, const int *ys, const uint8_t *color, float opacity) {
        for (int k = 0; k < 3; k++)
            corners.insert(corners.end(), {(float)xs[k], (float)ys[k]});
        colors.insert(colors.end(), color, color + 3);
        opacities.push_back(opacity);
    });
    trispawn_triangles triangles = TRISPAWN_TRIANGLES_INIT;
    triangles.count = scene.count;
    triangles.corners = corners.data();
    triangles.color = colors.data();
    triangles.opacity = opacities.data();
    std::vector<uint8_t> expected((size_t)scene.width * scene.height * 3);
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    frame.pixels = expected.data();
    frame.width = scene.width;
    frame.height = scene.height;
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    desc.rule = CIMG_RULE;

    trispawn_context *context = open_context(TRISPAWN_DEVICE_CPU);
    trispawn_picture *picture;
    uint32_t width, height;
    check(context, trispawn_draw_triangles(context, &desc, &triangles, &frame));
    check(context, trispawn_picture_load(context, path.c_str(), &picture));
    const uint8_t *rgba = trispawn_picture_pixels(picture, &width, &height);
    require(width == scene.width && height == scene.height, "the peer's picture has another size");
    for (size_t i = 0; i < expected.size(); i++)
        require(rgba[i / 3 * 4 + i % 3] == expected[i], "the peer's picture is wrong");
    trispawn_picture_destroy(picture);
    trispawn_context_destroy(context);
}

static double process_ms(Words words) {
    std::vector<char *> arguments;
    for (std::string &word : words)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);
    return host_ms([&] {
        pid_t child;
        int status = 1;
        require(posix_spawn(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) ==
                        0 &&
                    waitpid(child, &status, 0) == child && status == 0,
                arguments[0]);
    });
}

static std::string range(const float *ends) {
    return std::to_string(ends[0]) + ".." + std::to_string(ends[1]);
}

/* Gives the time, and the file that was written. */
static std::pair<double, std::string> render(const Scene &scene, const char *rule,
                                             const char *device, const std::string &path) {
    const char *command = std::getenv("TRISPAWN");
    require(command, "TRISPAWN must name the command");
    double ms =
        process_ms({command, "render", "--size",
                    std::to_string(scene.width) + "x" + std::to_string(scene.height), "--count",
                    std::to_string(scene.count), "--radius", range(scene.radius), "--opacity",
                    range(scene.opacity), "--rule", rule, "--device", device, "-o", path});
    std::ostringstream file;
    file << std::ifstream(path, std::ios::binary).rdbuf();
    require(file.str().substr(1, 3) == "PNG", "no PNG was written");
    return {ms, file.str()};
}

static void beside_cimg(const Scene &scene, const std::string &path, double target) {
    double peer = process_ms({"/proc/self/exe", scene.name, path});
    check_peer(scene, path);
    report((std::string("render, sharp ") + scene.name).c_str(),
           render(scene, "sharp", "auto", path).first, "CImg and stock stb", peer, target);
}

static void beside_better_device(const Scene &scene, const std::string &path) {
    auto [ms, file] = render(scene, "smooth", "auto", path);
    auto cpu = render(scene, "smooth", "cpu", path), cuda = render(scene, "smooth", "cuda", path);
    require(cpu.second == file && cuda.second == file, "the devices wrote different files");
    std::printf("%s: cpu %.1f ms, cuda %.1f ms\n", scene.name, cpu.first, cuda.first);
    report((std::string("render --device auto, ") + scene.name).c_str(), ms, "the better device",
           std::min(cpu.first, cuda.first), 0.77);
}

int main(int argc, char **argv) try {
    for (const Scene &scene : SCENES)
        if (argc == 3 && std::string(argv[1]) == scene.name)
            return draw_with_cimg(scene, argv[2]);
    std::string path = std::filesystem::temp_directory_path() /
                       ("trispawn-bench-" + std::to_string(getpid()) + ".png");
    for (auto [scene, target] : {std::pair{HD, 4}, {DENSE, 30}})
        if (chosen(argc, argv, std::string("peer ") + scene.name))
            beside_cimg(scene, path, target);
    if (chosen(argc, argv, "auto")) {
        trispawn_context *gpu = open_context(TRISPAWN_DEVICE_CUDA);
        bool found = gpu;
        trispawn_context_destroy(gpu);
        for (size_t i = 0; found && i < std::size(SCENES); i++)
            beside_better_device(SCENES[i], path);
    }
    std::filesystem::remove(path);
} catch (const std::exception &error) {
    require(false, error.what());
}
