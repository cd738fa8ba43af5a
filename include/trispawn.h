/* trispawn turns a seed into particles, particles into shapes, and shapes into a picture.
 *
 *     recipe --spawn--> particles --move--> particles at a time --draw--> frame --encode--> PNG
 *                                                                   \--> ids --label--> masks
 *
 * This is the one header that a C or C++ program includes. It needs no CUDA header.
 *
 * Requests are plain structs that begin with their own size. Start each from its _INIT macro (or,
 * in a binding, its _init function) and change what matters: later releases append fields, and
 * give those their defaults when an older program calls.
 *
 * A call that can fail returns a trispawn_status and leaves a message for trispawn_last_error().
 * The library never prints, exits or keeps global state, and it keeps no pointer to a request
 * after the call returns. */
#ifndef TRISPAWN_H
#define TRISPAWN_H

#include "trispawn/context.h"
#include "trispawn/draw.h"
#include "trispawn/encode.h"
#include "trispawn/fill.h"
#include "trispawn/frame.h"
#include "trispawn/geometry.h"
#include "trispawn/label.h"
#include "trispawn/move.h"
#include "trispawn/particles.h"
#include "trispawn/picture.h"
#include "trispawn/recipe.h"
#include "trispawn/spawn.h"
#include "trispawn/states.h"

#endif
