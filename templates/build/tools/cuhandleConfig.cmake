# Installed beside the targets that CMakeLists.txt exports. It defines cuhandle::cuhandle,
# and cuhandle::fake where that was installed too.
if(TARGET cuhandle::cuhandle)
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/find-cuda.cmake")
if(NOT cuhandle_CUDA_INCLUDE_DIR)
  set(cuhandle_FOUND FALSE)
  set(cuhandle_NOT_FOUND_MESSAGE "No CUDA Toolkit: set CUDAToolkit_ROOT or CUDA_HOME")
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/cuhandleTargets.cmake")
target_include_directories(cuhandle::cuhandle INTERFACE "${cuhandle_CUDA_INCLUDE_DIR}")
if(TARGET cuhandle::fake)
  target_include_directories(cuhandle::fake INTERFACE "${cuhandle_CUDA_INCLUDE_DIR}")
endif()
# Template revision 0.4.0
