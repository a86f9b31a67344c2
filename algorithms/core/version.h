#ifndef RBL_CORE_VERSION_H
#define RBL_CORE_VERSION_H

#define RBL_VERSION "0.1.0"

#endif
