/* cmocka, after the headers that it needs. */
#ifndef CMOCKA_INCLUDE_H
#define CMOCKA_INCLUDE_H

#include <cuhandle_compiler.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#endif
