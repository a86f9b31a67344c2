// Imports a file with assimp, and flattens its scene graph into a triangle soup.
#include "scenarios/readers/mesh/affine.h"
#include "scenarios/readers/mesh/fbx_settings.h"
#include "scenarios/readers/mesh/stages.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <stdio.h>
#include <string.h>

// Files in memory ---------------------------------------------------------------------------------

// Each of these structs starts with assimp's table of callbacks, so one pointer serves for both.
typedef struct {
    struct aiFileIO calls;
    const char *name;
    GBytes *content;
    GHashTable *buffers;
} file_system;

typedef struct {
    struct aiFile calls;
    FILE *stream;
    size_t size;
} memory_file;

static FILE *stream_of(struct aiFile *file) { return ((memory_file *)file)->stream; }

static size_t read_file(struct aiFile *file, char *into, size_t size, size_t count) {
    return fread(into, size, count, stream_of(file));
}

static size_t tell(struct aiFile *file) { return (size_t)ftell(stream_of(file)); }
static size_t size_of(struct aiFile *file) { return ((memory_file *)file)->size; }

// assimp's origins have the values of SEEK_SET, SEEK_CUR and SEEK_END.
static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    const int status = fseek(stream_of(file), (long)offset, (int)origin);
    return status == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static struct aiFile *open_memory_file(struct aiFileIO *calls, const char *name, const char *mode) {
    (void)mode;
    const file_system *self = (const file_system *)calls;
    const rbl_input *buffer = self->buffers ? g_hash_table_lookup(self->buffers, name) : NULL;
    if (!buffer && strcmp(name, self->name) != 0) {
        return NULL;
    }
    memory_file *file = g_new0(memory_file, 1);
    file->calls = (struct aiFile){
        .ReadProc = read_file, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek};
    const void *bytes = g_bytes_get_data(buffer ? buffer->content : self->content, &file->size);
    file->stream = fmemopen((void *)(uintptr_t)bytes, file->size, "rb"); // never written to
    rbl_require_memory(file->stream != NULL);
    return &file->calls;
}

static void close_memory_file(struct aiFileIO *calls, struct aiFile *file) {
    (void)calls;
    fclose(stream_of(file));
    g_free(file);
}

// The scene ---------------------------------------------------------------------------------------

typedef struct {
    const struct aiNode *node;
    rbl_affine to_world;
} placement;

// Multiplies the parent's transform by the node's own.
static placement place_node(const rbl_affine *parent, const struct aiNode *node) {
    const struct aiMatrix4x4 *m = &node->mTransformation;
    const rbl_affine own = {
        .axes = {{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}},
        .origin = {m->a4, m->b4, m->c4}};
    return (placement){.node = node, .to_world = rbl_affine_mul(parent, own)};
}

// Also grows `local`, the bounding box of the vertices in the node's own coordinates.
static char *add_vertices(const struct aiMesh *mesh, const placement *place, rbl_soup *soup,
                          rbl_box *local) {
    for (unsigned v = 0; v < mesh->mNumVertices; v++) {
        const struct aiVector3D given = mesh->mVertices[v];
        const rbl_vec3 at =
            rbl_affine_point(&place->to_world, (rbl_vec3){given.x, given.y, given.z});
        if (!isfinite(at.x + at.y + at.z)) {
            return g_strdup_printf("vertex %u is not finite", soup->vertices->len + 1);
        }
        g_array_append_val(soup->vertices, at);
        *local = rbl_box_add_point(*local, (rbl_vec3){given.x, given.y, given.z});
    }
    return NULL;
}

// `first` is the soup's index of the mesh's first vertex. A mirrored face has its winding reversed.
static char *add_faces(const struct aiMesh *mesh, bool obj, uint32_t first, bool mirrored,
                       rbl_soup *soup) {
    g_autoptr(GArray) corners = RBL_NEW_LIST(uint32_t);
    for (unsigned f = 0; f < mesh->mNumFaces && soup->triangles->len <= RBL_MAX_TRIANGLES; f++) {
        const struct aiFace face = mesh->mFaces[f];
        g_array_set_size(corners, face.mNumIndices);
        for (unsigned k = 0; k < face.mNumIndices; k++) {
            const unsigned index = face.mIndices[mirrored ? face.mNumIndices - 1 - k : k];
            if (index >= mesh->mNumVertices) {
                return g_strdup_printf(
                    "face %u uses vertex %u, but there are only %u; the file may be cut short",
                    f + 1, index, mesh->mNumVertices);
            }
            const struct aiVector3D *code = &mesh->mVertices[index];
            g_array_index(corners, uint32_t, k) =
                obj ? (uint32_t)code->x + RBL_OBJ_ROW * (uint32_t)code->y : first + index;
        }
        rbl_soup_add_polygon(soup, (const void *)corners->data, corners->len);
    }
    return soup->triangles->len > RBL_MAX_TRIANGLES || soup->vertices->len > 3U * RBL_MAX_TRIANGLES
               ? g_strdup_printf("more than %d triangles", RBL_MAX_TRIANGLES)
               : NULL;
}

// Returns the names of the node's ancestors and its own. assimp makes up the name of the root,
// unless that is a glTF scene's only node, and adds nodes for FBX's pivots. The caller frees the
// result.
static char *object_name(const struct aiNode *node, rbl_mesh_format format) {
    if (format == RBL_STL) { // mesh_text.c escapes the name, and puts "_" before it
        const char *name = node->mName.data;
        return name[0] == '_' ? g_uri_unescape_string(name + 1, NULL) : NULL;
    }
    GString *path = g_string_new(NULL);
    for (; node; node = node->mParent) {
        if (strstr(node->mName.data, "_$AssimpFbx$_") && path->len > 0) {
            continue;
        }
        if (node->mParent || (format >= RBL_GLTF && strcmp(node->mName.data, "ROOT") != 0)) {
            g_string_prepend(path, path->len > 0 ? "/" : "");
            g_string_prepend(path, node->mName.data);
        }
    }
    return g_string_free(path, FALSE);
}

static char *add_node(const struct aiScene *scene, const placement *place, rbl_mesh_format format,
                      rbl_soup *soup, double *rounding) {
    const bool obj = format == RBL_OBJ;
    const bool mirrored = rbl_affine_determinant(&place->to_world) < 0;
    if (!obj && place->node->mNumMeshes > 0) {
        g_autofree char *name = object_name(place->node, format);
        rbl_soup_start_object(soup, name ? name : "");
    }
    char *fault = NULL;
    rbl_box local = RBL_EMPTY_BOX;
    for (unsigned i = 0; !fault && i < place->node->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[place->node->mMeshes[i]];
        const uint32_t first = soup->vertices->len;
        fault = obj ? NULL : add_vertices(mesh, place, soup, &local);
        if (!fault) {
            fault = add_faces(mesh, obj, first, mirrored, soup);
        }
    }
    *rounding = fmax(*rounding, rbl_single_precision_error(local));
    return fault;
}

// Visits the nodes breadth first.
static char *add_scene(const struct aiScene *scene, rbl_mesh_format format, rbl_soup *soup,
                       double *rounding) {
    if (!scene->mRootNode) {
        return NULL;
    }
    placement root =
        place_node(format >= RBL_GLTF ? &RBL_Y_UP_TO_Z_UP : &RBL_AFFINE_IDENTITY, scene->mRootNode);

    // An FBX file's root has no transform of its own. Later versions of assimp give it one from the
    // file's settings, so it is replaced and not multiplied.
    char *fault =
        format == RBL_FBX ? rbl_fbx_root_transform(scene->mMetaData, &root.to_world) : NULL;
    g_autoptr(GArray) queue = RBL_NEW_LIST(placement);
    g_array_append_val(queue, root);
    for (guint i = 0; !fault && i < queue->len; i++) {
        const placement place = g_array_index(queue, placement, i);
        fault = queue->len > RBL_MAX_NODES ? g_strdup_printf("more than %d nodes", RBL_MAX_NODES)
                                           : add_node(scene, &place, format, soup, rounding);
        for (unsigned k = 0; k < place.node->mNumChildren; k++) {
            const placement child = place_node(&place.to_world, place.node->mChildren[k]);
            g_array_append_val(queue, child);
        }
    }
    return fault;
}

char *rbl_assimp_read(GBytes *content, rbl_mesh_format format, GHashTable *buffers, rbl_soup *soup,
                      double *rounding) {
    file_system files = {.calls = {.OpenProc = open_memory_file, .CloseProc = close_memory_file},
                         .name = RBL_MESH_FILE_NAMES[format],
                         .content = content,
                         .buffers = buffers};
    const struct aiScene *scene = aiImportFileEx(files.name, 0, &files.calls);
    if (!scene) {
        g_autoptr(GString) cause = g_string_new(aiGetErrorString());
        g_string_replace(cause, files.name, "it", 0);
        return g_strdup_printf(
            "assimp cannot read it: %.200s",
            strstr(cause->str, "No suitable reader")
                ? "it is damaged, cut short, or not in the format that its name says"
                : cause->str);
    }
    char *fault = add_scene(scene, format, soup, rounding);
    aiReleaseImport(scene);
    return fault;
}
