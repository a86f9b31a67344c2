// Records as HDF5 groups: single values are attributes, and arrays are datasets with `units`.
// Files are only ever built in memory, because HDF5 cannot survive a kill or a full disk mid-write.
#ifndef RBL_HARNESS_STORE_HDF5_FILE_H
#define RBL_HARNESS_STORE_HDF5_FILE_H

#include "harness/store/record.h"

enum { RBL_FORMAT_VERSION = 1 };

typedef struct rbl_hdf5 rbl_hdf5;

// An empty results file in memory.
rbl_hdf5 *rbl_hdf5_new(void);

// Read-only. Refuses a file that is not Rubble's, or is from a later format.
rbl_hdf5 *rbl_hdf5_open(const char *path, GError **error);

void rbl_hdf5_close(rbl_hdf5 *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rbl_hdf5, rbl_hdf5_close)

// A key is "KIND/ID". Adds a copy of each of the file's keys to `keys`, a set of strings.
bool rbl_hdf5_list(const rbl_hdf5 *file, GHashTable *keys, GError **error);

rbl_record *rbl_hdf5_read(const rbl_hdf5 *file, const char *key, GError **error);
bool rbl_hdf5_write(rbl_hdf5 *file, const char *key, const rbl_record *record, GError **error);
bool rbl_hdf5_copy(rbl_hdf5 *to, const rbl_hdf5 *from, const char *key, GError **error);

// The bytes of a file in memory.
GBytes *rbl_hdf5_image(const rbl_hdf5 *file, GError **error);

// The version of the HDF5 library in use.
char *rbl_hdf5_version(void);

#endif
