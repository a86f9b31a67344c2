#include "harness/voxel/family.h"

const rbl_family *const *rbl_families(void) {
    static const rbl_family *const FAMILIES[] = {
        &rbl_voxel_family,
        NULL,
    };
    return FAMILIES;
}
