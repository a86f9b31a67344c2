#include "scenarios/builtin.h"

#include <string.h>

rbl_yaml *rbl_builtin_parse(const rbl_builtin *builtin, GError **error) {
    g_autofree char *path = g_strdup_printf("%s/%s.yaml", builtin->folder, builtin->name);
    g_autoptr(GBytes) content = g_bytes_new_static(builtin->text, strlen(builtin->text));
    rbl_yaml *yaml = rbl_yaml_parse(path, content, error);
    if (yaml) {
        yaml->files = RBL_BUILTIN_FILES;
    }
    return yaml;
}
