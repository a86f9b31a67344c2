#include "scenarios/readers/mesh/gltf/draco.h"

#include <draco/compression/decode.h>
#include <draco/core/draco_version.h>

struct rbl_draco_mesh {
    draco::Mesh decoded;
};

rbl_draco_mesh *rbl_draco_decode(GBytes *compressed) {
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(g_bytes_get_data(compressed, nullptr)),
                g_bytes_get_size(compressed));
    try {
        auto mesh = std::make_unique<rbl_draco_mesh>();
        const bool ok = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh->decoded).ok();
        return ok ? mesh.release() : nullptr;
    } catch (const std::exception &) {
        return nullptr;
    }
}

void rbl_draco_free(rbl_draco_mesh *mesh) { delete mesh; }

GArray *rbl_draco_indices(const rbl_draco_mesh *mesh) {
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(double));
    for (draco::FaceIndex face(0); face < mesh->decoded.num_faces(); ++face) {
        for (const draco::PointIndex &corner : mesh->decoded.face(face)) {
            const double index = corner.value();
            g_array_append_val(indices, index);
        }
    }
    return indices;
}

GArray *rbl_draco_attribute(rbl_draco_mesh *mesh, guint32 id, guint width) {
    const int32_t index = mesh->decoded.GetAttributeIdByUniqueId(id);
    draco::PointAttribute *attribute = index < 0 ? nullptr : mesh->decoded.attribute(index);
    if (!attribute || static_cast<guint>(attribute->num_components()) != width) {
        return nullptr;
    }
    attribute->set_normalized(false);
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    std::vector<double> element(width);
    for (draco::PointIndex point(0); point < mesh->decoded.num_points(); ++point) {
        if (!attribute->ConvertValue(attribute->mapped_index(point), element.data())) {
            return nullptr;
        }
        g_array_append_vals(numbers, element.data(), width);
    }
    return g_array_ref(numbers);
}

const char *rbl_draco_version(void) { return draco::kDracoVersion; }
