// Chooses among the named objects of a mesh file.
#pragma once

#include "scenarios/mesh/soup.h"

typedef struct {
    const GArray *patterns; // of rbl_word; NULL stands for every object
    const char *key;        // the setting that holds the patterns, for messages
    const char *path;       // of the mesh file, for messages
} rbl_object_choice;

// Removes from the soup the objects that no pattern picks. A pattern may have the wildcards * and
// ?, and matches a node with everything below it. Of what it matches, it picks neither the lower
// levels of detail nor, unless there is nothing else, the colliders. One warning names those. A
// pattern that matches nothing is an error.
bool rbl_soup_pick_objects(rbl_soup *soup, const rbl_object_choice *choice, GError **error);
