// The demo's ways of drawing: two looks, each with the same pixels by CImg, the CPU and the GPU.
#ifndef DEMO_PAINTER_HPP
#define DEMO_PAINTER_HPP

#include <optional>

#include "swarm.hpp"

enum Drawing { CLASSIC, CIMG, CPU, GPU, CLASSIC_CPU, CLASSIC_GPU, DRAWING_COUNT };

constexpr struct {
    const char *option, *label;
} DRAWINGS[DRAWING_COUNT] = {{"classic", "CImg, classic"},
                             {"cimg", "CImg, plain"},
                             {"cpu", "trispawn, CPU"},
                             {"gpu", "trispawn, GPU"},
                             {"classic-cpu", "trispawn, classic, CPU"},
                             {"classic-gpu", "trispawn, classic, GPU"}};

inline trispawn_device device_of(Drawing drawing) {
    return drawing == CPU || drawing == CLASSIC_CPU   ? TRISPAWN_DEVICE_CPU
           : drawing == GPU || drawing == CLASSIC_GPU ? TRISPAWN_DEVICE_CUDA
                                                      : TRISPAWN_DEVICE_AUTO;
}

class Painter {
  public:
    Drawing drawing() const {
        return drawing_;
    }

    // Throws, and keeps the way it had, if a GPU is asked for and there is none.
    void choose(Drawing drawing) {
        if (device_of(drawing) == TRISPAWN_DEVICE_CUDA && !gpu_)
            gpu_.emplace(TRISPAWN_DEVICE_CUDA);
        drawing_ = drawing;
    }

    void paint(Swarm &swarm) {
        if (drawing_ == CLASSIC || drawing_ == CIMG)
            swarm.draw_with_cimg(image_, drawing_ == CLASSIC);
        else
            swarm.draw_with_trispawn(image_,
                                     device_of(drawing_) == TRISPAWN_DEVICE_CUDA ? *gpu_ : cpu_,
                                     drawing_ >= CLASSIC_CPU);
    }

    const trispawn::Image &image() const {
        return image_;
    }

    void save(const char *path) {
        cpu_.save(image_, path);
    }

  private:
    Drawing drawing_ = CLASSIC;
    trispawn::Context cpu_{TRISPAWN_DEVICE_CPU};
    std::optional<trispawn::Context> gpu_;
    trispawn::Image image_;
};

#endif
