// Joins the system's copy of three.js with Rubble's viewer.
#include "harness/results/report/viewer_scenes.h"

#include "scenarios/builtin.h"

static const char *const THREE_FILES[] = {"build/three.min.js", "examples/js/loaders/GLTFLoader.js",
                                          "examples/js/controls/OrbitControls.js"};

// The licence asks for this in every copy, and the minified file lacks it.
static const char THREE_NOTICE[] =
    "/*! three.js, with its GLTFLoader and OrbitControls. Copyright (c) the three.js authors.\n\n"
    "Permission is hereby granted, free of charge, to any person obtaining a copy of this\n"
    "software and associated documentation files (the \"Software\"), to deal in the Software\n"
    "without restriction, including without limitation the rights to use, copy, modify, merge,\n"
    "publish, distribute, sublicense, and/or sell copies of the Software, and to permit persons\n"
    "to whom the Software is furnished to do so, subject to the following conditions:\n\n"
    "The above copyright notice and this permission notice shall be included in all copies or\n"
    "substantial portions of the Software.\n\n"
    "THE SOFTWARE IS PROVIDED \"AS IS\", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED,\n"
    "INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR\n"
    "PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE\n"
    "FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR\n"
    "OTHERWISE, ARISING FROM, OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER\n"
    "DEALINGS IN THE SOFTWARE. */\n";

char *rbl_viewer_script(void) {
    const char *chosen = g_getenv("RUBBLE_THREE_JS");
    const char *folder = chosen && *chosen ? chosen : "/usr/share/javascript/three";
    g_autoptr(GString) script = g_string_new(THREE_NOTICE);
    for (size_t i = 0; i < RBL_COUNT(THREE_FILES); i++) {
        g_autofree char *path = g_build_filename(folder, THREE_FILES[i], NULL);
        g_autofree char *text = NULL;
        if (!g_file_get_contents(path, &text, NULL, NULL)) {
            rbl_warn("the 3D viewer is left out, because %s cannot be read; install libjs-three, "
                     "or set RUBBLE_THREE_JS to a folder with release 111 of three.js",
                     path);
            return NULL;
        }
        g_string_append(g_string_append(script, text), "\n;\n");
    }
    g_string_append(script, rbl_builtin_text("plots/viewer.js"));
    return g_string_free(g_steal_pointer(&script), FALSE);
}
