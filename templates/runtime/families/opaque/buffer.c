#include "layer.h"

void cuh_buffer_free(void *buffer)
{
    free(buffer);
}
