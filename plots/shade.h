// Lights a drawn scene: sun with shadows, sky, and darkening in creases.
#ifndef RBL_PLOTS_SHADE_H
#define RBL_PLOTS_SHADE_H

#include "plots/scene.h"

#include <cairo.h>

// An RGB image on white, at half the scene's resolution so that edges are smooth.
cairo_surface_t *rbl_scene_shade(const rbl_scene *scene);

#endif
