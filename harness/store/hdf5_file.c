#include "harness/store/hdf5_file.h"

#include <errno.h>
#include <hdf5.h>
#include <string.h>
#include <unistd.h>

static const char FORMAT[] = "rubble-results";

enum {
    LONGEST_ATTRIBUTE = 16 << 10, // HDF5 stops at 64 KiB; longer text is a dataset
    WORTH_COMPRESSING = 4 << 10,  // a chunk index takes 2 KiB by itself
    CHUNK_BYTES = 1 << 20,
    DEFLATE_LEVEL = 3,
};
#define LARGEST_ARRAY ((size_t)1 << 34)

struct rbl_hdf5 {
    hid_t id;
    char *path;
};

// A handle of any kind, released when it leaves scope.
typedef hid_t handle;

static void release(const handle *id) {
    if (*id >= 0) {
        H5Idec_ref(*id);
    }
}
#define scoped_handle __attribute__((cleanup(release))) const handle

static void start_library(void) {
    // Files never change once they have a name, so locks would only fail on network disks.
    g_setenv("HDF5_USE_FILE_LOCKING", "FALSE", TRUE);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

static hid_t number_type(rbl_element element) {
    const hid_t types[] = {
        [RBL_U8] = H5T_NATIVE_UINT8,  [RBL_U16] = H5T_NATIVE_UINT16, [RBL_U32] = H5T_NATIVE_UINT32,
        [RBL_I32] = H5T_NATIVE_INT32, [RBL_F32] = H5T_NATIVE_FLOAT,  [RBL_F64] = H5T_NATIVE_DOUBLE};
    return types[element];
}

static hid_t new_type(rbl_element element, size_t text_bytes) {
    if (element != RBL_TEXT) {
        return H5Tcopy(number_type(element));
    }
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, text_bytes);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
}

// Without times, equal results give equal bytes.
static hid_t new_timeless_list(hid_t kind) {
    const hid_t list = H5Pcreate(kind);
    H5Pset_obj_track_times(list, false);
    return list;
}

static bool write_attribute(hid_t owner, const char *name, rbl_element element, const void *data) {
    scoped_handle type = new_type(element, element == RBL_TEXT ? strlen(data) + 1 : 0);
    scoped_handle space = H5Screate(H5S_SCALAR);
    scoped_handle attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    return attribute >= 0 && H5Awrite(attribute, type, data) >= 0;
}

// Creates the groups above the last slash of `path`.
static bool make_parents(hid_t base, const char *path) {
    scoped_handle options = new_timeless_list(H5P_GROUP_CREATE);
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *name = g_strndup(path, (size_t)(slash - path));
        if (H5Lexists(base, name, H5P_DEFAULT) <= 0) {
            scoped_handle group = H5Gcreate2(base, name, H5P_DEFAULT, options, H5P_DEFAULT);
            if (group < 0) {
                return false;
            }
        }
    }
    return true;
}

static bool write_dataset(hid_t group, const rbl_field *field) {
    const size_t bytes = g_bytes_get_size(field->data);
    const int rank = (int)field->shape.rank;
    hsize_t extent[RBL_MAX_RANK] = {0};
    for (int i = 0; i < rank; i++) {
        extent[i] = field->shape.extent[i];
    }
    scoped_handle type = new_type(field->element, bytes);
    scoped_handle space = rank > 0 ? H5Screate_simple(rank, extent, NULL) : H5Screate(H5S_SCALAR);
    scoped_handle options = new_timeless_list(H5P_DATASET_CREATE);
    if (rank > 0 && bytes >= WORTH_COMPRESSING) {
        extent[0] = CLAMP(CHUNK_BYTES / (bytes / extent[0]), 1, extent[0]);
        H5Pset_chunk(options, rank, extent);
        H5Pset_shuffle(options);
        H5Pset_deflate(options, DEFLATE_LEVEL);
    }
    const hid_t dataset =
        make_parents(group, field->name)
            ? H5Dcreate2(group, field->name, type, space, H5P_DEFAULT, options, H5P_DEFAULT)
            : -1;
    const bool written = dataset >= 0 && write_attribute(dataset, "units", RBL_TEXT, field->unit) &&
                         (bytes == 0 || H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                                                 rbl_field_data(field)) >= 0);

    // Compression is done on closing, so that can fail too.
    return dataset >= 0 && H5Dclose(dataset) >= 0 && written;
}

static bool fail_to_write(const char *key, GError **error) {
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "HDF5 could not build %s in memory", key);
    return false;
}

bool rbl_hdf5_write(rbl_hdf5 *file, const char *key, const rbl_record *record, GError **error) {
    g_autofree char *inside = g_strconcat(key, "/", NULL);
    scoped_handle group =
        make_parents(file->id, inside) ? H5Gopen2(file->id, key, H5P_DEFAULT) : -1;
    bool written = group >= 0;
    for (guint i = 0; written && i < record->fields->len; i++) {
        const rbl_field *field = &g_array_index(record->fields, rbl_field, i);
        written = field->shape.rank == 0 && g_bytes_get_size(field->data) <= LONGEST_ATTRIBUTE
                      ? write_attribute(group, field->name, field->element, rbl_field_data(field))
                      : write_dataset(group, field);
    }
    return written || fail_to_write(key, error);
}

// Fills in the element type and shape, and allocates the data. NULL if no record can hold it.
static void *allocate_field(rbl_field *field, hid_t stored_type, hid_t space, size_t *bytes) {
    const int rank = H5Sget_simple_extent_ndims(space);
    hsize_t extent[RBL_MAX_RANK] = {0};
    if (rank < 0 || rank > RBL_MAX_RANK || H5Sget_simple_extent_dims(space, extent, NULL) < 0) {
        return NULL;
    }
    field->shape = (rbl_shape){(size_t)rank, {extent[0], extent[1], extent[2]}};
    if (H5Tget_class(stored_type) == H5T_STRING) {
        field->element = RBL_TEXT;
        *bytes = H5Tget_size(stored_type) + 1;
        return rank == 0 && H5Tis_variable_str(stored_type) == 0 ? g_try_malloc0(*bytes) : NULL;
    }
    scoped_handle native = H5Tget_native_type(stored_type, H5T_DIR_DEFAULT);
    field->element = RBL_F64;
    for (rbl_element element = RBL_U8; element < RBL_F64; element++) {
        field->element = H5Tequal(native, number_type(element)) > 0 ? element : field->element;
    }
    const size_t count = rbl_shape_count(field->shape);
    *bytes = count * rbl_element_size(field->element);
    return count <= LARGEST_ARRAY ? g_try_malloc0(*bytes + 1) : NULL;
}

static bool read_field(hid_t source, const char *name, const char *unit, rbl_record *record) {
    const bool is_attribute = H5Iget_type(source) == H5I_ATTR;
    scoped_handle stored_type = is_attribute ? H5Aget_type(source) : H5Dget_type(source);
    scoped_handle space = is_attribute ? H5Aget_space(source) : H5Dget_space(source);
    rbl_field field = {0};
    size_t bytes = 0;
    void *data = allocate_field(&field, stored_type, space, &bytes);
    if (!data) {
        return false;
    }
    scoped_handle type =
        field.element == RBL_TEXT ? H5Tcopy(stored_type) : new_type(field.element, 0);
    const herr_t result = is_attribute ? H5Aread(source, type, data)
                                       : H5Dread(source, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data);
    if (field.element == RBL_TEXT) {
        rbl_record_set_text(record, name, data);
        g_free(data);
    } else {
        rbl_record_take(record, name, unit, field.element, field.shape,
                        g_bytes_new_take(data, bytes));
    }
    return result >= 0;
}

// An attribute that someone has added in a form of their own is passed over.
static herr_t read_attribute(hid_t owner, const char *name, const H5A_info_t *info, void *record) {
    (void)info;
    scoped_handle attribute = H5Aopen(owner, name, H5P_DEFAULT);
    if (attribute >= 0) {
        (void)read_field(attribute, name, NULL, record);
    }
    return attribute >= 0 ? 0 : -1;
}

static bool read_attributes(hid_t owner, rbl_record *record) {
    return H5Aiterate2(owner, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, read_attribute, record) >= 0;
}

static herr_t read_member(hid_t group, const char *name, const H5L_info_t *info, void *record) {
    scoped_handle member = info->type == H5L_TYPE_HARD ? H5Oopen(group, name, H5P_DEFAULT) : -1;
    if (member < 0 || H5Iget_type(member) != H5I_DATASET) {
        return member < 0 ? -1 : 0;
    }
    g_autoptr(rbl_record) about = rbl_record_new();
    return read_attributes(member, about) &&
                   read_field(member, name, rbl_record_text(about, "units"), record)
               ? 0
               : -1;
}

static bool refuse_damaged(const rbl_hdf5 *file, const char *key, GError **error) {
    return rbl_refuse(error, "%s: /%s cannot be read: the file is damaged", file->path, key);
}

rbl_record *rbl_hdf5_read(const rbl_hdf5 *file, const char *key, GError **error) {
    g_autoptr(rbl_record) record = rbl_record_new();
    scoped_handle group = H5Gopen2(file->id, key, H5P_DEFAULT);
    const bool whole = (group >= 0 && read_attributes(group, record) &&
                        H5Lvisit(group, H5_INDEX_NAME, H5_ITER_INC, read_member, record) >= 0) ||
                       refuse_damaged(file, key, error);
    return whole ? g_steal_pointer(&record) : NULL;
}

static herr_t collect_name(hid_t group, const char *name, const H5L_info_t *info, void *names) {
    (void)group;
    (void)info;
    g_ptr_array_add(names, g_strdup(name));
    return 0;
}

static bool list_members(const rbl_hdf5 *file, const char *group, GPtrArray *names,
                         GError **error) {
    return H5Literate_by_name(file->id, group, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, collect_name,
                              names, H5P_DEFAULT) >= 0 ||
           refuse_damaged(file, group, error);
}

bool rbl_hdf5_list(const rbl_hdf5 *file, GHashTable *keys, GError **error) {
    g_autoptr(GPtrArray) kinds = rbl_names_new();
    bool listed = list_members(file, ".", kinds, error);
    for (guint i = 0; listed && i < kinds->len; i++) {
        g_autoptr(GPtrArray) ids = rbl_names_new();
        listed = list_members(file, kinds->pdata[i], ids, error);
        for (guint k = 0; k < ids->len; k++) {
            g_hash_table_add(keys, g_strconcat(kinds->pdata[i], "/", ids->pdata[k], NULL));
        }
    }
    return listed;
}

bool rbl_hdf5_copy(rbl_hdf5 *to, const rbl_hdf5 *from, const char *key, GError **error) {
    return (make_parents(to->id, key) &&
            H5Ocopy(from->id, key, to->id, key, H5P_DEFAULT, H5P_DEFAULT) >= 0) ||
           refuse_damaged(from, key, error);
}

GBytes *rbl_hdf5_image(const rbl_hdf5 *file, GError **error) {
    const ssize_t size =
        H5Fflush(file->id, H5F_SCOPE_GLOBAL) >= 0 ? H5Fget_file_image(file->id, NULL, 0) : -1;
    void *image = size > 0 ? g_try_malloc((size_t)size) : NULL;
    if (!image || H5Fget_file_image(file->id, image, (size_t)size) != size) {
        g_free(image);
        fail_to_write("the file", error);
        return NULL;
    }
    return g_bytes_new_take(image, (size_t)size);
}

rbl_hdf5 *rbl_hdf5_new(void) {
    start_library();
    rbl_hdf5 *file = g_new0(rbl_hdf5, 1);

    // HDF5 tells open files apart by name, and looks for that name on disk first.
    file->path = g_strdup_printf("/dev/null/%p", (void *)file);
    scoped_handle creation = new_timeless_list(H5P_FILE_CREATE);
    scoped_handle access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_core(access, CHUNK_BYTES, false);
    file->id = H5Fcreate(file->path, H5F_ACC_TRUNC, creation, access);
    const int32_t version = RBL_FORMAT_VERSION;
    if (file->id < 0 || !write_attribute(file->id, "format", RBL_TEXT, FORMAT) ||
        !write_attribute(file->id, "format_version", RBL_I32, &version)) {
        g_error("HDF5 could not create a file in memory");
    }
    return file;
}

static bool check_format(const rbl_hdf5 *file, GError **error) {
    if (file->id < 0) {
        return rbl_refuse(error, "%s: cannot be read: %s", file->path,
                          access(file->path, R_OK) != 0
                              ? g_strerror(errno)
                              : "it is not an HDF5 file, or is cut short");
    }
    g_autoptr(rbl_record) top = rbl_record_new();
    const rbl_field *field =
        read_attributes(file->id, top) ? rbl_record_find(top, "format_version", RBL_I32, 0) : NULL;
    if (!field || strcmp(rbl_record_text(top, "format"), FORMAT) != 0) {
        return rbl_refuse(error, "%s: an HDF5 file, but not one of Rubble's results", file->path);
    }
    const int32_t version = *(const int32_t *)rbl_field_data(field);
    return version <= RBL_FORMAT_VERSION ||
           rbl_refuse(error,
                      "%s: results format %d is later than this Rubble's (%d); upgrade Rubble",
                      file->path, version, RBL_FORMAT_VERSION);
}

rbl_hdf5 *rbl_hdf5_open(const char *path, GError **error) {
    start_library();
    g_autoptr(rbl_hdf5) file = g_new0(rbl_hdf5, 1);
    file->path = g_strdup(path);
    file->id = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    return check_format(file, error) ? g_steal_pointer(&file) : NULL;
}

void rbl_hdf5_close(rbl_hdf5 *file) {
    if (file->id >= 0) {
        H5Fclose(file->id);
    }
    g_free(file->path);
    g_free(file);
}

char *rbl_hdf5_version(void) {
    unsigned parts[3] = {0};
    H5get_libversion(&parts[0], &parts[1], &parts[2]);
    return g_strdup_printf("%u.%u.%u", parts[0], parts[1], parts[2]);
}
