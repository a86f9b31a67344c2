// A folder that holds a report for a static host, and perhaps files of the user's own.
//
// Each file that Rubble writes carries a checksum: index.html in its last line, and the others in
// their names. Only a file whose checksum holds is ever removed, so no list of them is needed, and
// a run that was interrupted is tidied up by the next.
#pragma once

#include "scenarios/error.h"

#define RBL_SITE_PAGE "index.html"

typedef struct rbl_site rbl_site;

// Makes the folder if need be. It refuses one whose index.html is not as Rubble wrote it.
rbl_site *rbl_site_open(const char *folder, GError **error);

// Unless the site was finished, it removes the files that were added.
void rbl_site_close(rbl_site *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rbl_site, rbl_site_close)

// Writes a file, and returns its URL relative to the page. `stem` must be a slug. NULL after an
// error.
char *rbl_site_add(rbl_site *site, const char *stem, const char *extension, GBytes *content,
                   GError **error);

// Stamps and writes the page, and then removes the files of the earlier site.
bool rbl_site_finish(rbl_site *site, GString *page, GError **error);
