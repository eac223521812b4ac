# Sets cuhandle_CUDA_INCLUDE_DIR to the folder of the CUDA Toolkit's headers, unless it is set. The
# toolkit is CUDAToolkit_ROOT, or else the one that 'handlegen update' would choose. Only the first
# that is named counts, so that a wrong setting never passes unnoticed.
function(cuhandle_find_cuda)
  find_program(cuhandle_NVCC nvcc NO_CMAKE_PATH NO_CMAKE_SYSTEM_PATH NO_CMAKE_FIND_ROOT_PATH)
  set(home_of_nvcc "")
  if(cuhandle_NVCC)
    get_filename_component(nvcc "${cuhandle_NVCC}" REALPATH)
    get_filename_component(home_of_nvcc "${nvcc}/../.." ABSOLUTE)
  endif()
  foreach(home "${CUDAToolkit_ROOT}" "$ENV{CUDAToolkit_ROOT}" "$ENV{CUDA_HOME}" "$ENV{CUDA_PATH}"
      "${home_of_nvcc}" /usr/local/cuda)
    if(NOT home STREQUAL "")
      file(TO_CMAKE_PATH "${home}" home)
      file(GLOB of_targets "${home}/targets/*/include")
      foreach(folder "${home}/include" ${of_targets})
        if(EXISTS "${folder}/cuda.h")
          set(cuhandle_CUDA_INCLUDE_DIR "${folder}" PARENT_SCOPE)
          return()
        endif()
      endforeach()
      return()
    endif()
  endforeach()
endfunction()

if(NOT cuhandle_CUDA_INCLUDE_DIR)
  cuhandle_find_cuda()
endif()
