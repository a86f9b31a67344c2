#include "harness/crumple/verdict.h"

#include "scenarios/yaml_file.h"

#include <math.h>

static const char *setting_of(const rbl_yaml *settings, const char *key) {
    const yaml_node_t *node = settings ? rbl_yaml_find(settings, key) : NULL;
    return node ? rbl_yaml_text(node) : "";
}

rbl_role rbl_crumple_trial_role(const rbl_record *scenario, const rbl_record *trial) {
    const char *text = rbl_record_text(scenario, "yaml");
    g_autoptr(GBytes) content = g_bytes_new_static(text, strlen(text));
    g_autoptr(rbl_yaml) settings = rbl_yaml_parse("resolved.yaml", content, NULL);

    // At any rate and refinement, fem is the reference's own model.
    if (rbl_trial_is_built_in(trial, "fem")) {
        return RBL_ROLE_REFERENCE;
    }
    const bool is_car_at_wall =
        strcmp(setting_of(settings, "scene"), "wall") == 0 && !*setting_of(settings, "body.mesh");
    if (is_car_at_wall && !*rbl_record_text(trial, "plugin")) {
        return RBL_ROLE_CALIBRATED;
    }
    const bool deforms = rbl_trial_metric(trial, "crush_depth") >= RBL_LEAST_CRUSH_DEPTH ||
                         !isnan(rbl_trial_metric(trial, "deflection_error"));
    return deforms ? RBL_ROLE_CANDIDATE : RBL_ROLE_UNTESTED;
}
