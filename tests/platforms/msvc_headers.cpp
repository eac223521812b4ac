#include <cuhandle.h>
#include <cuhandle.hpp>

bool is_shared(const cuh::StreamHandle &stream)
{
    cuh::OpaqueHandle copy = stream;
    return copy.use_count() > 1 && std::hash<cuh::StreamHandle>()(stream) != 0;
}
