// A CImg program that takes its particles from trispawn, and then hands it the drawing too:
// c++ cimg.cpp $(pkg-config --cflags --libs trispawn)
#define cimg_display 0
#include <CImg.h>
#include <trispawn_cimg.hpp>

int main() try {
    cimg_library::CImg<unsigned char> image(640, 480, 1, 3, 0), same = image;
    float x[100], y[100], radius[100], angle[100], velocity[100], opacity[100];
    unsigned char color[100][3];

    trispawn::Context context;
    const trispawn::Particles particles(x, y, radius, angle, velocity, color, opacity);
    context.spawn(particles, trispawn::scene_for(image, 7));

    float corners[100][6];
    context.corners(particles, corners);
    for (int i = 0; i < 100; i++) {
        const float *c = corners[i];
        image.draw_triangle((int)c[0], (int)c[1], (int)c[2], (int)c[3], (int)c[4], (int)c[5],
                            color[i], opacity[i]);
    }

    context.draw(same, particles); // the loop above, in one call
    context.save(same, "cimg.png");
    return image == same ? 0 : 1;
} catch (const cimg_library::CImgException &) {
    return 1; // CImg has printed the message
}
