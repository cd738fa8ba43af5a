// The demo's four ways of drawing. The last three give the same pixels.
#ifndef DEMO_PAINTER_HPP
#define DEMO_PAINTER_HPP

#include <optional>

#include "swarm.hpp"

enum Drawing { CLASSIC, CIMG, CPU, GPU, DRAWING_COUNT };

constexpr struct {
    const char *option, *label;
} DRAWINGS[DRAWING_COUNT] = {{"classic", "CImg, classic"},
                             {"cimg", "CImg, plain"},
                             {"cpu", "trispawn, CPU"},
                             {"gpu", "trispawn, GPU"}};

class Painter {
  public:
    Drawing drawing() const {
        return drawing_;
    }

    // Throws, and keeps the way it had, if a GPU is asked for and there is none.
    void choose(Drawing drawing) {
        if (drawing == GPU && !gpu_)
            gpu_.emplace(TRISPAWN_DEVICE_CUDA);
        drawing_ = drawing;
    }

    void paint(Swarm &swarm) {
        if (drawing_ == CLASSIC || drawing_ == CIMG)
            swarm.draw_with_cimg(image_, drawing_ == CLASSIC);
        else
            swarm.draw_with_trispawn(image_, drawing_ == GPU ? *gpu_ : cpu_);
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
