// What the demo's player plays, and the things that it asks of a recipe.
#ifndef DEMO_PROGRAMME_HPP
#define DEMO_PROGRAMME_HPP

#include <string>
#include <trispawn_cimg.hpp>
#include <vector>

// A preset, then a file, then options. Any may be empty.
struct Programme {
    std::string preset, file;
    std::vector<std::pair<std::string, std::string>> options;

    std::string name() const {
        return !file.empty() ? file : !preset.empty() ? preset : "options";
    }

    trispawn::Recipe read() const {
        trispawn::Recipe recipe;
        if (!preset.empty())
            recipe.preset(preset.c_str());
        if (!file.empty())
            recipe.load(file.c_str());
        for (const auto &[name, value] : options)
            recipe.set(name.c_str(), value.c_str());
        return recipe;
    }
};

// A recipe as it was written, which the player then draws at another scale or seed.
class Effect {
  public:
    Effect(trispawn::Context &context, const Programme &programme)
        : context_(&context), recipe_(programme.read()) {
        const auto requests = std::make_unique<trispawn_requests>();
        context.check(trispawn_recipe_requests(context.get(), recipe_.get(),
                                               TRISPAWN_STAGE_SPAWN | TRISPAWN_STAGE_DRAW, 0,
                                               requests.get(), sizeof *requests));
        width = int(requests->frame.width);
        height = int(requests->frame.height);
        duration = requests->duration;
        seed = requests->scenes[0].seed;
        scale_ = requests->draw.scale;
    }

    // Draws as large as fits in `room_x` x `room_y`.
    void draw(trispawn::Image &picture, double time, int room_x, int room_y) {
        const double zoom = std::min(double(room_x) / width, double(room_y) / height);
        set(recipe_.get(), "scale", scale_ * std::max(zoom, 1.0 / std::min(width, height)));
        recipe_.set("seed", std::to_string(seed).c_str());
        context_->render(picture, recipe_, time);
    }

    // The PNG has the recipe's own size, and carries a recipe that draws it again.
    void save(const char *path, double time) {
        trispawn::Image picture;
        draw(picture, time, width, height);
        const std::string text = text_for(path, time);
        const char *const texts[] = {text.c_str()};
        trispawn_encode_desc desc = TRISPAWN_ENCODE_DESC_INIT;
        desc.recipes = texts;
        const trispawn_frame frame = trispawn::frame_of(picture);
        context_->check(trispawn_save(context_->get(), &desc, &frame, path));
    }

    int width, height;
    double duration; // the loop, or until the last death, or 0 if it never ends
    uint64_t seed;

  private:
    void set(trispawn_recipe *recipe, const char *name, double value) const {
        char text[32];
        std::snprintf(text, sizeof text, "%.17g", value);
        context_->check(trispawn_recipe_set(context_->get(), recipe, name, text));
    }

    std::string text_for(const char *path, double time) const {
        trispawn_recipe *made = nullptr;
        context_->check(trispawn_recipe_clone(context_->get(), recipe_.get(), &made));
        const std::unique_ptr<trispawn_recipe, void (*)(trispawn_recipe *)> still(
            made, trispawn_recipe_destroy);
        set(made, "time", std::atof(trispawn_recipe_get(made, "time")) + time);
        context_->check(trispawn_recipe_set_output(context_->get(), made, path));
        std::string text(trispawn_recipe_write(made, nullptr, 0), '\0');
        trispawn_recipe_write(made, text.data(), text.size() + 1);
        return text;
    }

    trispawn::Context *context_;
    trispawn::Recipe recipe_;
    double scale_;
};

#endif
