#include "layer.h"

void cuh_deleter_run(cuh_Deleter deleter, void *address)
{
    deleter(address);
}
