/* Included first by clang-cl, for where Wine's headers fall short of Microsoft's. */

/* LLVM's C++ library would want Microsoft's runtime headers, threads, and long double mathematics.
 */
#define _LIBCPP_NO_VCRUNTIME
#define _LIBCPP_HAS_NO_THREADS
#define _LIBCPP_MATH_H
#define _LIBCPP_CMATH

#include <intrin.h>

/* Wine defines a function under the name of this intrinsic. */
#define _InterlockedCompareExchange128 wine_compare_exchange_128

unsigned short RtlCaptureStackBackTrace(unsigned long skipped, unsigned long capacity,
                                        void **frames, unsigned long *hash);
