#include "scenarios/readers/mesh/fbx_settings.h"

#include <assimp/scene.h>
#include <glib.h>

static double setting(const struct aiMetadata *settings, const char *key, double fallback) {
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++) {
        const struct aiMetadataEntry entry = settings->mValues[i];
        if (!g_str_equal(settings->mKeys[i].data, key)) {
            continue;
        }
        switch (entry.mType) {
        case AI_INT32:
            return *(const int32_t *)entry.mData;
        case AI_FLOAT:
            return *(const float *)entry.mData;
        case AI_DOUBLE:
            return *(const double *)entry.mData;
        default:
            break;
        }
    }
    return fallback;
}

// The defaults are FBX's own: centimetres, with x to the right, y up and z to the front. The front
// becomes −y, as it does for glTF.
char *rbl_fbx_root_transform(const struct aiMetadata *settings, rbl_affine *transform) {
    static const struct {
        const char *axis, *sign;
        rbl_vec3 direction;
    } ROLES[] = {{.axis = "CoordAxis", .sign = "CoordAxisSign", .direction = {1, 0, 0}},
                 {.axis = "UpAxis", .sign = "UpAxisSign", .direction = {0, 0, 1}},
                 {.axis = "FrontAxis", .sign = "FrontAxisSign", .direction = {0, -1, 0}}};
    const double centimetres = setting(settings, "UnitScaleFactor", 1);
    if (!(centimetres > 0 && isfinite(centimetres))) {
        return g_strdup_printf("its UnitScaleFactor is %g, but must be positive", centimetres);
    }
    *transform = (rbl_affine){0};
    bool taken[3] = {false};
    for (unsigned role = 0; role < 3; role++) {
        const double axis = setting(settings, ROLES[role].axis, role);
        if (!(axis >= 0 && axis <= 2) || taken[(size_t)axis]) {
            return g_strdup("its CoordAxis, UpAxis and FrontAxis must be 0, 1 and 2, in any order");
        }
        taken[(size_t)axis] = true;
        const double metres = copysign(centimetres / 100, setting(settings, ROLES[role].sign, 1));
        transform->axes[(size_t)axis] = rbl_vec3_scale(ROLES[role].direction, metres);
    }
    return NULL;
}
