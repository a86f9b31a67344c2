// Sorts an OBJ file's vertices by object. The file has one list of vertices, which the faces of any
// object (`o`) or group (`g`) may use, whereas each object of a soup has a range of its own.
#pragma once

#include "scenarios/mesh/soup.h"

typedef struct rbl_obj_objects rbl_obj_objects;

rbl_obj_objects *rbl_obj_objects_new(void);
void rbl_obj_objects_free(rbl_obj_objects *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rbl_obj_objects, rbl_obj_objects_free)

// These name the faces that follow. A group is a child of the latest object.
void rbl_obj_objects_start_object(rbl_obj_objects *self, const char *name);
void rbl_obj_objects_start_group(rbl_obj_objects *self, const char *name);

// Records that a face uses the file's vertex, and returns the number of that use, from 0. All the
// faces of one object get the same number for one vertex.
uint32_t rbl_obj_objects_use(rbl_obj_objects *self, uint32_t vertex);

// Adds the objects to a soup that has the file's vertices, and sorts those by object. A vertex that
// several objects use is copied, and one that no face uses stays with the vertex before it. Returns
// the new vertex of each use, as uint32_t. The caller frees it.
GArray *rbl_obj_objects_finish(rbl_obj_objects *self, rbl_soup *soup);
