// The mass properties of the solid that a closed mesh encloses.
#ifndef RBL_CORE_MASS_H
#define RBL_CORE_MASS_H

#include "algorithms/core/context.h"
#include "algorithms/core/inertia.h"
#include "algorithms/core/mesh.h"

typedef struct {
    double volume;       // m³; negative if the mesh is inside out
    rbl_vec3 centre;     // m
    rbl_inertia inertia; // about the centre, at a density of 1 kg/m³
} rbl_mass;

// With no volume, the centre and inertia are zero.
rbl_mass rbl_mesh_mass_with(const rbl_mesh *mesh, rbl_simd simd);

static inline rbl_mass rbl_mesh_mass(const rbl_mesh *mesh) {
    return rbl_mesh_mass_with(mesh, RBL_SIMD_PORTABLE);
}

#endif
