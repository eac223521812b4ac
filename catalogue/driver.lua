-- Its functions have versions, so the lock and the loader treat them more closely than a library's.
api "driver" {
  header = "cuda.h",
  files = { "libcuda.so.1" },
  windows_files = { "nvcuda.dll" },
  status = "CUresult",
  success = "CUDA_SUCCESS",
  status_name = "cuGetErrorName",
}
