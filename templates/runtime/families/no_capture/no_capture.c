#include "capture.h"
#include "steps.h"

CUresult cuh_refuse_capture(CUstream stream)
{
    return cuh_capture_refuse(stream);
}
