/* trispawn turns a seed into particles, particles into shapes, and shapes into a picture.
 *
 *     recipe  --spawn--+
 *     picture --fit----+--> particles --move--> particles at a time --draw--> frame --encode--> PNG
 *                                                                        \--> ids --label--> masks
 *
 * This is the one header that a C or C++ program includes. It needs no CUDA header.
 *
 * Requests are plain structs that begin with their own size. Start each from its _INIT macro (or,
 * in a binding, its _init function) and change what matters. A size that is not the library's is an
 * error, so a program is rebuilt when a struct changes.
 *
 * A call that can fail returns a trispawn_status and leaves a message for trispawn_last_error().
 * The library never prints or exits, and it keeps no pointer to a request after the call returns.
 * Its only global state is a list of the memory that CUDA graphs hold. */
#ifndef TRISPAWN_H
#define TRISPAWN_H

#include "trispawn/context.h"
#include "trispawn/draw.h"
#include "trispawn/encode.h"
#include "trispawn/fill.h"
#include "trispawn/fit.h"
#include "trispawn/frame.h"
#include "trispawn/geometry.h"
#include "trispawn/label.h"
#include "trispawn/move.h"
#include "trispawn/particles.h"
#include "trispawn/picture.h"
#include "trispawn/recipe.h"
#include "trispawn/spawn.h"
#include "trispawn/states.h"
#include "trispawn/svg.h"

#endif
