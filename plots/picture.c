#include "plots/picture.h"

rbl_picture *rbl_picture_new(const char *title, size_t panel_count) {
    g_assert(panel_count > 0 && panel_count <= (size_t)RBL_MAX_PANELS * RBL_MAX_PANELS);
    const rbl_picture picture = {.title = g_strdup(title),
                                 .caption = g_strdup(""),
                                 .legend = g_array_new(FALSE, FALSE, sizeof(rbl_legend_entry)),
                                 .panels = g_new0(rbl_picture_panel, panel_count),
                                 .panel_count = panel_count,
                                 .aspect = 1,
                                 .row_headings = g_ptr_array_new_with_free_func(g_free)};
    return g_memdup2(&picture, sizeof picture);
}

void rbl_picture_free(rbl_picture *picture) {
    for (size_t i = 0; i < picture->panel_count; i++) {
        g_free(picture->panels[i].heading);
        g_free(picture->panels[i].note);
        cairo_surface_destroy(picture->panels[i].image);
        g_clear_pointer(&picture->panels[i].diagram, rbl_diagram_free);
    }
    g_array_unref(picture->legend);
    g_ptr_array_unref(picture->row_headings);
    g_free(picture->panels);
    g_free(picture->title);
    g_free(picture->caption);
    g_free(picture);
}
