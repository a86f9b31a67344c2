// What a library call can answer. A programmer's mistake asserts instead.
#ifndef RBL_CORE_STATUS_H
#define RBL_CORE_STATUS_H

typedef enum {
    RBL_OK,
    RBL_OUT_OF_MEMORY, // the state may only be destroyed after this
    RBL_INVALID,       // the input is outside the documented limits; nothing was changed
    RBL_UNSUPPORTED,   // the input is valid, but this algorithm does not handle it
} rbl_status;

#endif
