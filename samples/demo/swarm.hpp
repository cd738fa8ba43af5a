// The demo's particles: how they appear, move and are drawn.
#ifndef DEMO_SWARM_HPP
#define DEMO_SWARM_HPP

#include <algorithm>
#include <array>
#include <trispawn_cimg.hpp>
#include <vector>

class Swarm {
  public:
    static constexpr size_t CLASSIC_COUNT = 100, MAX_COUNT = 1000000;

    Swarm(int width, int height, size_t count, uint64_t seed) {
        resize(width, height);
        spawn(count, seed);
    }

    size_t count() const {
        return x_.size();
    }

    uint64_t seed() const {
        return scene_.seed;
    }

    // A crowd appears at once: one a frame would take hours.
    void spawn(size_t count, uint64_t seed) {
        for (std::vector<float> *array : {&x_, &y_, &radius_, &angle_, &velocity_, &opacity_})
            array->resize(count);
        color_.resize(count);
        scene_.seed = seed;
        scene_.red.hi = scene_.green.hi = scene_.blue.hi = 254;
        context_.spawn(first(count), scene_);
        unused_index_ = count;
        shown_ = count > CLASSIC_COUNT ? count : 1;
        time_ = 0;
    }

    // The particles keep their places relative to the frame.
    void resize(int width, int height) {
        for (size_t i = 0; i < count(); i++) {
            x_[i] *= float(width) / scene_.width;
            y_[i] *= float(height) / scene_.height;
        }
        scene_.width = width;
        scene_.height = height;
        trispawn_draw_desc waves = trispawn::like_cimg();
        waves.background = TRISPAWN_BACKGROUND_CLASSIC;
        context_.draw(background_.assign(width, height, 1, 3), first(0), waves);
        classic_.outline().texture(background_, TEXTURED_EVERY);
    }

    void advance() {
        shown_ = std::min(shown_ + 1, count());
        time_++;
    }

    // Moves each centre away from a point by `share` of its distance, or nearer if that is
    // negative. One that leaves the frame takes the place of a particle later in the stream.
    void push(float from_x, float from_y, float share) {
        std::vector<size_t> lost;
        for (size_t i = 0; i < shown_; i++) {
            x_[i] += share * (x_[i] - from_x);
            y_[i] += share * (y_[i] - from_y);
            if (x_[i] < 0 || x_[i] >= scene_.width || y_[i] < 0 || y_[i] >= scene_.height)
                lost.push_back(i);
        }
        if (lost.empty())
            return;
        std::vector<float> x(lost.size()), y(lost.size());
        trispawn_spawn_desc later = scene_;
        later.first = unused_index_;
        unused_index_ += lost.size();
        context_.spawn(trispawn::Particles(lost.size(), x.data(), y.data(), nullptr, nullptr,
                                           nullptr, nullptr, nullptr),
                       later);
        for (size_t k = 0; k < lost.size(); k++) {
            x_[lost[k]] = x[k];
            y_[lost[k]] = y[k];
        }
    }

    void draw_with_trispawn(trispawn::Image &image, trispawn::Context &context, bool classic) {
        image = background_;
        context.draw(image, first(shown_), (classic ? classic_ : plain_).at(time_));
    }

    // The classic look adds white outlines, and the background as every tenth triangle's texture.
    void draw_with_cimg(trispawn::Image &image, bool classic) {
        static const unsigned char white[] = {255, 255, 255};
        image = background_;
        corners_.resize(shown_);
        context_.corners(first(shown_), reinterpret_cast<float(*)[6]>(corners_.data()),
                         trispawn::like_cimg(time_));
        for (size_t i = 0; i < shown_; i++) {
            int c[6];
            std::copy(corners_[i].begin(), corners_[i].end(), c);
            if (classic && i % TEXTURED_EVERY == 0)
                image.draw_triangle(c[0], c[1], c[2], c[3], c[4], c[5], background_, 0, 0,
                                    image.width() - 1, 0, 0, image.height() - 1, opacity_[i]);
            else
                image.draw_triangle(c[0], c[1], c[2], c[3], c[4], c[5], color_[i].data(),
                                    opacity_[i]);
            if (classic)
                image.draw_triangle(c[0], c[1], c[2], c[3], c[4], c[5], white, opacity_[i], ~0U);
        }
    }

  private:
    static constexpr unsigned TEXTURED_EVERY = 10;

    trispawn::Particles first(size_t n) {
        return {n,
                x_.data(),
                y_.data(),
                radius_.data(),
                angle_.data(),
                velocity_.data(),
                reinterpret_cast<unsigned char(*)[3]>(color_.data()),
                opacity_.data()};
    }

    trispawn::Context context_{TRISPAWN_DEVICE_CPU};
    trispawn_spawn_desc scene_ = TRISPAWN_SPAWN_DESC_INIT;
    trispawn::Image background_;
    trispawn::Look plain_, classic_;
    std::vector<float> x_, y_, radius_, angle_, velocity_, opacity_;
    std::vector<std::array<unsigned char, 3>> color_;
    std::vector<std::array<float, 6>> corners_;
    size_t shown_ = 0;
    uint64_t unused_index_ = 0;
    float time_ = 0;
};

#endif
