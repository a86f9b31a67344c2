// The words that figures, reports and printed tables show in place of the names that users type.
// The caller frees every string.
#pragma once

#include "harness/results/group.h"

// A quantity as a reader would name it. `unit` is empty if the words say it, or if there is none.
typedef struct {
    char *words, *unit;
} rbl_label;

void rbl_label_clear(rbl_label *label);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rbl_label, rbl_label_clear)

// Of a time, a metric or another column: "step_max_ms" gives "worst step" and "ms".
rbl_label rbl_column_label(const rbl_group *group, const char *column);

// Of a scenario's key, or of ALGORITHM.OPTION: "sites.count" gives "number of sites".
rbl_label rbl_key_label(const rbl_group *group, const char *key);

// Such as "cut area (m²)". It clears the label.
char *rbl_label_finish(rbl_label label);

// "m2" and "m^2" become "m²".
char *rbl_unit_in_print(const char *unit);

// "voxel/city size=64 steps=40" becomes "voxel/city: size 64 voxels, 40 steps". Keys that only say
// what is stored for pictures are left out.
char *rbl_title_in_words(const char *title);

// One "key=value" of a case of that family, likewise. `family` may be NULL.
char *rbl_setting_in_words(const rbl_family *family, const char *setting);

// Whether such a setting only says what is stored for pictures.
bool rbl_setting_is_for_pictures(const char *setting);

// A trial's label: "bounded-box margin=4" becomes "bounded-box (margin 4)".
char *rbl_algorithm_in_words(const char *label);

// Rewrites the labels of the case's trials and the names of its metrics, wherever a text has them.
char *rbl_text_in_words(const rbl_group *group, const char *text);
