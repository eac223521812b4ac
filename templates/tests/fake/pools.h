/* Memory pools. All need the lock. */
#ifndef FAKE_POOLS_H
#define FAKE_POOLS_H

#include "nodes.h"

typedef struct FakePool {
    CUmemPoolProps properties;
    cuuint64_t values[CU_MEMPOOL_ATTR_USED_MEM_HIGH + 1]; /* by CUmemPool_attribute */
    int file; /* that stands for it in other processes, or -1 */
} FakePool;

FakePool *fake_pool_of(FakeObject *pool);
FakeSide fake_side_of_pool(const FakePool *pool);
size_t fake_limit_of_pool(const FakePool *pool);

/* The pool that cuMemAllocAsync takes from. */
FakeObject *fake_current_pool(CUdevice device);

void fake_pool_count_use(FakeObject *pool, size_t change);

#endif
