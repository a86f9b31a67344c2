// What every algorithm says of itself. It is the first member of each family's algorithm struct.
#ifndef RBL_CORE_ABOUT_H
#define RBL_CORE_ABOUT_H

#include "algorithms/core/context.h"

#define RBL_COUNT(array) (sizeof(array) / sizeof(array)[0])

typedef struct {
    const char *name;
    const char *help;
    double fallback, min, max;
    bool whole;                 // only whole numbers make sense
    const char *const *choices; // NULL-terminated; if given, the value is an index into them
} rbl_option;

typedef struct {
    const char *name;
    const char *summary;
    bool exact;    // must match the judge; otherwise it is scored by its error
    bool threaded; // gains from more than one thread
    bool peer;     // wraps someone else's library
    bool varies;   // cannot promise the same bits from run to run

    const char *limits;          // why it may answer RBL_UNSUPPORTED
    const char *library;         // a peer's library and version
    const char *missing_package; // set when a peer was not built; its functions are then NULL

    // What a peer's library runs on, if that is only known once it is loaded. May be NULL.
    const char *(*loaded_library)(void);

    const rbl_option *options;
    size_t option_count;

    // For an exact algorithm that some options make approximate. NULL if none do.
    bool (*stays_exact)(const double *options);
} rbl_about;

static inline bool rbl_is_exact(const rbl_about *about, const double *options) {
    return about->exact && (!options || !about->stays_exact || about->stays_exact(options));
}

static inline double rbl_option_value(const rbl_context *context, const rbl_option *options,
                                      size_t index) {
    return context->options ? context->options[index] : options[index].fallback;
}

#endif
