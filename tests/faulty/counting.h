#ifndef RBL_TESTS_FAULTY_COUNTING_H
#define RBL_TESTS_FAULTY_COUNTING_H

#include "harness/family.h"

extern const rbl_family counting_family;

#endif
