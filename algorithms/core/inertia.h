#ifndef RBL_CORE_INERTIA_H
#define RBL_CORE_INERTIA_H

// Entries of the inertia tensor; those off the diagonal carry their minus sign.
typedef struct {
    double xx, yy, zz, xy, xz, yz;
} rbl_inertia;

#endif
