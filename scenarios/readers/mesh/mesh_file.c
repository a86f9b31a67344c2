// Parses a mesh file in a limited child process, and gets its triangles back through a pipe.
#include "scenarios/readers/mesh/child.h"
#include "scenarios/readers/mesh/stages.h"

#include <stdlib.h>
#include <string.h>

// The child sends this header, and then the length and the items of each of the soup's arrays.
// The objects' names follow, each with its terminating zero.
typedef struct {
    char fault[256]; // empty on success
    double rounding;
} reply;

const char *const RBL_MESH_FILE_NAMES[] = {
    [RBL_OBJ] = "mesh.obj", [RBL_STL] = "mesh.stl",   [RBL_PLY] = "mesh.ply",
    [RBL_FBX] = "mesh.fbx", [RBL_GLTF] = "mesh.gltf", [RBL_GLB] = "mesh.glb"};

rbl_mesh_format rbl_mesh_format_of(const char *path) {
    const char *extension = strrchr(path, '.');
    for (rbl_mesh_format format = RBL_OBJ; extension && format <= RBL_GLB; format++) {
        if (g_ascii_strcasecmp(extension, strchr(RBL_MESH_FILE_NAMES[format], '.')) == 0) {
            return format;
        }
    }
    return RBL_NOT_A_MESH;
}

static size_t total_bytes(const rbl_mesh_file *file) {
    size_t total = g_bytes_get_size(file->input->content);
    g_autoptr(GList) buffers = file->buffers ? g_hash_table_get_values(file->buffers) : NULL;
    for (const GList *each = buffers; each; each = each->next) {
        total += g_bytes_get_size(((const rbl_input *)each->data)->content);
    }
    return total;
}

// Runs in the child. If a write fails, the parent sees a short reply.
static void send_reply(const rbl_mesh_file *file, GBytes *content, rbl_soup *soup, FILE *to) {
    reply header = {0};
    const rbl_mesh_format format = rbl_mesh_format_of(file->input->path);
    const char *fault =
        format >= RBL_GLTF
            ? rbl_gltf_read(content, format, file->buffers, soup, &header.rounding)
            : rbl_assimp_read(content, format, file->buffers, soup, &header.rounding);
    g_strlcpy(header.fault, fault ? fault : "", sizeof header.fault);
    fwrite(&header, sizeof header, 1, to);
    GArray *arrays[] = {soup->vertices, soup->objects, soup->triangles};
    for (size_t i = 0; !fault && i < G_N_ELEMENTS(arrays); i++) {
        fwrite(&arrays[i]->len, sizeof arrays[i]->len, 1, to);
        if (arrays[i]->len > 0) {
            fwrite(arrays[i]->data, g_array_get_element_size(arrays[i]), arrays[i]->len, to);
        }
    }
    for (guint i = 0; !fault && i < soup->object_names->len; i++) {
        fwrite(soup->object_names->pdata[i], strlen(soup->object_names->pdata[i]) + 1, 1, to);
    }
}

static bool receive_array(FILE *from, GArray *array) {
    guint length = 0;
    const bool ok = fread(&length, sizeof length, 1, from) == 1;
    g_array_set_size(array, length);
    return ok && (length == 0 ||
                  fread(array->data, g_array_get_element_size(array), length, from) == length);
}

static bool receive_names(FILE *from, rbl_soup *soup) {
    g_ptr_array_set_size(soup->object_names, 0);
    char *name = NULL;
    size_t capacity = 0;
    while (soup->object_names->len < soup->objects->len &&
           getdelim(&name, &capacity, '\0', from) > 0) {
        g_ptr_array_add(soup->object_names, g_strdup(name));
    }
    free(name);
    return soup->object_names->len == soup->objects->len;
}

static bool read_in_child(const rbl_mesh_file *file, GBytes *content, rbl_soup *soup,
                          GError **error) {
    const char *path = file->input->path;
    const rbl_child child = rbl_child_start(path, total_bytes(file));
    if (child.id == 0) {
        send_reply(file, content, soup, child.pipe);
        rbl_child_finish(child);
    }
    FILE *from = child.pipe;
    reply header = {0};
    const bool received = fread(&header, sizeof header, 1, from) == 1 &&
                          receive_array(from, soup->vertices) &&
                          receive_array(from, soup->objects) &&
                          receive_array(from, soup->triangles) && receive_names(from, soup);
    rbl_child_finish(child);
    if (!received) {
        g_autofree char *fault = rbl_printable(header.fault);
        return rbl_refuse(error, "%s: %s", path,
                          *fault ? fault : "damaged: the parser crashed on it, or did not finish");
    }
    if (header.rounding > 1e-5) {
        rbl_warn("%s: it is far from its own origin and is read in single precision, which moves "
                 "vertices by up to %.2g%% of its size; OBJ keeps every digit",
                 path, 100 * header.rounding);
    }
    return true;
}

rbl_soup *rbl_mesh_file_read(const rbl_mesh_file *file, GError **error) {
    const rbl_mesh_format format = rbl_mesh_format_of(file->input->path);
    if (format == RBL_NOT_A_MESH) {
        return rbl_refuse_null(
            error, "%s: a mesh's name must end in .obj, .stl, .ply, .fbx, .gltf or .glb",
            file->input->path);
    }
    g_autoptr(rbl_soup) soup = rbl_soup_new();
    g_autoptr(GBytes) content = rbl_mesh_text_prepare(file->input, format, soup, error);
    const bool ok =
        content && (g_bytes_get_size(content) == 0 || read_in_child(file, content, soup, error));
    return ok ? g_steal_pointer(&soup) : NULL;
}
