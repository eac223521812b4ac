-- Facts read from a CUDA Toolkit. Do not edit: run 'handlegen update'.
-- A code without a class is ordinary. A variant is { version, symbol, parameter types }.

lock { format = 1, toolkit = 13000 }

driver_code "CUDA_SUCCESS" { number = 0 }
driver_code "CUDA_ERROR_INVALID_VALUE" { number = 1 }
driver_code "CUDA_ERROR_OUT_OF_MEMORY" { number = 2 }
driver_code "CUDA_ERROR_NOT_INITIALIZED" { number = 3 }
driver_code "CUDA_ERROR_DEINITIALIZED" { number = 4 }
driver_code "CUDA_ERROR_PROFILER_DISABLED" { number = 5 }
driver_code "CUDA_ERROR_PROFILER_NOT_INITIALIZED" { number = 6 }
driver_code "CUDA_ERROR_PROFILER_ALREADY_STARTED" { number = 7 }
driver_code "CUDA_ERROR_PROFILER_ALREADY_STOPPED" { number = 8 }
driver_code "CUDA_ERROR_STUB_LIBRARY" { number = 34 }
driver_code "CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER" { number = 36 }
driver_code "CUDA_ERROR_DEVICE_UNAVAILABLE" { number = 46 }
driver_code "CUDA_ERROR_NO_DEVICE" { number = 100 }
driver_code "CUDA_ERROR_INVALID_DEVICE" { number = 101 }
driver_code "CUDA_ERROR_DEVICE_NOT_LICENSED" { number = 102 }
driver_code "CUDA_ERROR_INVALID_IMAGE" { number = 200 }
driver_code "CUDA_ERROR_INVALID_CONTEXT" { number = 201 }
driver_code "CUDA_ERROR_CONTEXT_ALREADY_CURRENT" { number = 202 }
driver_code "CUDA_ERROR_MAP_FAILED" { number = 205 }
driver_code "CUDA_ERROR_UNMAP_FAILED" { number = 206 }
driver_code "CUDA_ERROR_ARRAY_IS_MAPPED" { number = 207 }
driver_code "CUDA_ERROR_ALREADY_MAPPED" { number = 208 }
driver_code "CUDA_ERROR_NO_BINARY_FOR_GPU" { number = 209 }
driver_code "CUDA_ERROR_ALREADY_ACQUIRED" { number = 210 }
driver_code "CUDA_ERROR_NOT_MAPPED" { number = 211 }
driver_code "CUDA_ERROR_NOT_MAPPED_AS_ARRAY" { number = 212 }
driver_code "CUDA_ERROR_NOT_MAPPED_AS_POINTER" { number = 213 }
driver_code "CUDA_ERROR_ECC_UNCORRECTABLE" { number = 214 }
driver_code "CUDA_ERROR_UNSUPPORTED_LIMIT" { number = 215 }
driver_code "CUDA_ERROR_CONTEXT_ALREADY_IN_USE" { number = 216 }
driver_code "CUDA_ERROR_PEER_ACCESS_UNSUPPORTED" { number = 217 }
driver_code "CUDA_ERROR_INVALID_PTX" { number = 218 }
driver_code "CUDA_ERROR_INVALID_GRAPHICS_CONTEXT" { number = 219 }
driver_code "CUDA_ERROR_NVLINK_UNCORRECTABLE" { number = 220 }
driver_code "CUDA_ERROR_JIT_COMPILER_NOT_FOUND" { number = 221 }
driver_code "CUDA_ERROR_UNSUPPORTED_PTX_VERSION" { number = 222 }
driver_code "CUDA_ERROR_JIT_COMPILATION_DISABLED" { number = 223 }
driver_code "CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY" { number = 224 }
driver_code "CUDA_ERROR_UNSUPPORTED_DEVSIDE_SYNC" { number = 225 }
driver_code "CUDA_ERROR_CONTAINED" { number = 226, class = "sticky" }
driver_code "CUDA_ERROR_INVALID_SOURCE" { number = 300 }
driver_code "CUDA_ERROR_FILE_NOT_FOUND" { number = 301 }
driver_code "CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND" { number = 302 }
driver_code "CUDA_ERROR_SHARED_OBJECT_INIT_FAILED" { number = 303 }
driver_code "CUDA_ERROR_OPERATING_SYSTEM" { number = 304 }
driver_code "CUDA_ERROR_INVALID_HANDLE" { number = 400 }
driver_code "CUDA_ERROR_ILLEGAL_STATE" { number = 401 }
driver_code "CUDA_ERROR_LOSSY_QUERY" { number = 402 }
driver_code "CUDA_ERROR_NOT_FOUND" { number = 500 }
driver_code "CUDA_ERROR_NOT_READY" { number = 600 }
driver_code "CUDA_ERROR_ILLEGAL_ADDRESS" { number = 700, class = "sticky" }
driver_code "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES" { number = 701 }
driver_code "CUDA_ERROR_LAUNCH_TIMEOUT" { number = 702, class = "sticky" }
driver_code "CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING" { number = 703 }
driver_code "CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED" { number = 704 }
driver_code "CUDA_ERROR_PEER_ACCESS_NOT_ENABLED" { number = 705 }
driver_code "CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE" { number = 708 }
driver_code "CUDA_ERROR_CONTEXT_IS_DESTROYED" { number = 709 }
driver_code "CUDA_ERROR_ASSERT" { number = 710, class = "context_fatal" }
driver_code "CUDA_ERROR_TOO_MANY_PEERS" { number = 711 }
driver_code "CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED" { number = 712 }
driver_code "CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED" { number = 713 }
driver_code "CUDA_ERROR_HARDWARE_STACK_ERROR" { number = 714, class = "sticky" }
driver_code "CUDA_ERROR_ILLEGAL_INSTRUCTION" { number = 715, class = "sticky" }
driver_code "CUDA_ERROR_MISALIGNED_ADDRESS" { number = 716, class = "sticky" }
driver_code "CUDA_ERROR_INVALID_ADDRESS_SPACE" { number = 717, class = "sticky" }
driver_code "CUDA_ERROR_INVALID_PC" { number = 718, class = "sticky" }
driver_code "CUDA_ERROR_LAUNCH_FAILED" { number = 719, class = "sticky" }
driver_code "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE" { number = 720 }
driver_code "CUDA_ERROR_TENSOR_MEMORY_LEAK" { number = 721, class = "sticky" }
driver_code "CUDA_ERROR_NOT_PERMITTED" { number = 800 }
driver_code "CUDA_ERROR_NOT_SUPPORTED" { number = 801 }
driver_code "CUDA_ERROR_SYSTEM_NOT_READY" { number = 802 }
driver_code "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH" { number = 803 }
driver_code "CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE" { number = 804 }
driver_code "CUDA_ERROR_MPS_CONNECTION_FAILED" { number = 805 }
driver_code "CUDA_ERROR_MPS_RPC_FAILURE" { number = 806 }
driver_code "CUDA_ERROR_MPS_SERVER_NOT_READY" { number = 807 }
driver_code "CUDA_ERROR_MPS_MAX_CLIENTS_REACHED" { number = 808 }
driver_code "CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED" { number = 809 }
driver_code "CUDA_ERROR_MPS_CLIENT_TERMINATED" { number = 810, class = "sticky" }
driver_code "CUDA_ERROR_CDP_NOT_SUPPORTED" { number = 811 }
driver_code "CUDA_ERROR_CDP_VERSION_MISMATCH" { number = 812 }
driver_code "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED" { number = 900 }
driver_code "CUDA_ERROR_STREAM_CAPTURE_INVALIDATED" { number = 901 }
driver_code "CUDA_ERROR_STREAM_CAPTURE_MERGE" { number = 902 }
driver_code "CUDA_ERROR_STREAM_CAPTURE_UNMATCHED" { number = 903 }
driver_code "CUDA_ERROR_STREAM_CAPTURE_UNJOINED" { number = 904 }
driver_code "CUDA_ERROR_STREAM_CAPTURE_ISOLATION" { number = 905 }
driver_code "CUDA_ERROR_STREAM_CAPTURE_IMPLICIT" { number = 906 }
driver_code "CUDA_ERROR_CAPTURED_EVENT" { number = 907 }
driver_code "CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD" { number = 908 }
driver_code "CUDA_ERROR_TIMEOUT" { number = 909 }
driver_code "CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE" { number = 910 }
driver_code "CUDA_ERROR_EXTERNAL_DEVICE" { number = 911, class = "sticky" }
driver_code "CUDA_ERROR_INVALID_CLUSTER_SIZE" { number = 912 }
driver_code "CUDA_ERROR_FUNCTION_NOT_LOADED" { number = 913 }
driver_code "CUDA_ERROR_INVALID_RESOURCE_TYPE" { number = 914 }
driver_code "CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION" { number = 915 }
driver_code "CUDA_ERROR_KEY_ROTATION" { number = 916 }
driver_code "CUDA_ERROR_UNKNOWN" { number = 999 }

runtime_code "cudaSuccess" { number = 0 }
runtime_code "cudaErrorInvalidValue" { number = 1 }
runtime_code "cudaErrorMemoryAllocation" { number = 2 }
runtime_code "cudaErrorInitializationError" { number = 3 }
runtime_code "cudaErrorCudartUnloading" { number = 4 }
runtime_code "cudaErrorProfilerDisabled" { number = 5 }
runtime_code "cudaErrorProfilerNotInitialized" { number = 6 }
runtime_code "cudaErrorProfilerAlreadyStarted" { number = 7 }
runtime_code "cudaErrorProfilerAlreadyStopped" { number = 8 }
runtime_code "cudaErrorInvalidConfiguration" { number = 9 }
runtime_code "cudaErrorInvalidPitchValue" { number = 12 }
runtime_code "cudaErrorInvalidSymbol" { number = 13 }
runtime_code "cudaErrorInvalidHostPointer" { number = 16 }
runtime_code "cudaErrorInvalidDevicePointer" { number = 17 }
runtime_code "cudaErrorInvalidTexture" { number = 18 }
runtime_code "cudaErrorInvalidTextureBinding" { number = 19 }
runtime_code "cudaErrorInvalidChannelDescriptor" { number = 20 }
runtime_code "cudaErrorInvalidMemcpyDirection" { number = 21 }
runtime_code "cudaErrorAddressOfConstant" { number = 22 }
runtime_code "cudaErrorTextureFetchFailed" { number = 23 }
runtime_code "cudaErrorTextureNotBound" { number = 24 }
runtime_code "cudaErrorSynchronizationError" { number = 25 }
runtime_code "cudaErrorInvalidFilterSetting" { number = 26 }
runtime_code "cudaErrorInvalidNormSetting" { number = 27 }
runtime_code "cudaErrorMixedDeviceExecution" { number = 28 }
runtime_code "cudaErrorNotYetImplemented" { number = 31 }
runtime_code "cudaErrorMemoryValueTooLarge" { number = 32 }
runtime_code "cudaErrorStubLibrary" { number = 34 }
runtime_code "cudaErrorInsufficientDriver" { number = 35 }
runtime_code "cudaErrorCallRequiresNewerDriver" { number = 36 }
runtime_code "cudaErrorInvalidSurface" { number = 37 }
runtime_code "cudaErrorDuplicateVariableName" { number = 43 }
runtime_code "cudaErrorDuplicateTextureName" { number = 44 }
runtime_code "cudaErrorDuplicateSurfaceName" { number = 45 }
runtime_code "cudaErrorDevicesUnavailable" { number = 46 }
runtime_code "cudaErrorIncompatibleDriverContext" { number = 49 }
runtime_code "cudaErrorMissingConfiguration" { number = 52 }
runtime_code "cudaErrorPriorLaunchFailure" { number = 53 }
runtime_code "cudaErrorLaunchMaxDepthExceeded" { number = 65 }
runtime_code "cudaErrorLaunchFileScopedTex" { number = 66 }
runtime_code "cudaErrorLaunchFileScopedSurf" { number = 67 }
runtime_code "cudaErrorSyncDepthExceeded" { number = 68 }
runtime_code "cudaErrorLaunchPendingCountExceeded" { number = 69 }
runtime_code "cudaErrorInvalidDeviceFunction" { number = 98 }
runtime_code "cudaErrorNoDevice" { number = 100 }
runtime_code "cudaErrorInvalidDevice" { number = 101 }
runtime_code "cudaErrorDeviceNotLicensed" { number = 102 }
runtime_code "cudaErrorSoftwareValidityNotEstablished" { number = 103 }
runtime_code "cudaErrorStartupFailure" { number = 127 }
runtime_code "cudaErrorInvalidKernelImage" { number = 200 }
runtime_code "cudaErrorDeviceUninitialized" { number = 201 }
runtime_code "cudaErrorMapBufferObjectFailed" { number = 205 }
runtime_code "cudaErrorUnmapBufferObjectFailed" { number = 206 }
runtime_code "cudaErrorArrayIsMapped" { number = 207 }
runtime_code "cudaErrorAlreadyMapped" { number = 208 }
runtime_code "cudaErrorNoKernelImageForDevice" { number = 209 }
runtime_code "cudaErrorAlreadyAcquired" { number = 210 }
runtime_code "cudaErrorNotMapped" { number = 211 }
runtime_code "cudaErrorNotMappedAsArray" { number = 212 }
runtime_code "cudaErrorNotMappedAsPointer" { number = 213 }
runtime_code "cudaErrorECCUncorrectable" { number = 214 }
runtime_code "cudaErrorUnsupportedLimit" { number = 215 }
runtime_code "cudaErrorDeviceAlreadyInUse" { number = 216 }
runtime_code "cudaErrorPeerAccessUnsupported" { number = 217 }
runtime_code "cudaErrorInvalidPtx" { number = 218 }
runtime_code "cudaErrorInvalidGraphicsContext" { number = 219 }
runtime_code "cudaErrorNvlinkUncorrectable" { number = 220 }
runtime_code "cudaErrorJitCompilerNotFound" { number = 221 }
runtime_code "cudaErrorUnsupportedPtxVersion" { number = 222 }
runtime_code "cudaErrorJitCompilationDisabled" { number = 223 }
runtime_code "cudaErrorUnsupportedExecAffinity" { number = 224 }
runtime_code "cudaErrorUnsupportedDevSideSync" { number = 225 }
runtime_code "cudaErrorContained" { number = 226, class = "sticky" }
runtime_code "cudaErrorInvalidSource" { number = 300 }
runtime_code "cudaErrorFileNotFound" { number = 301 }
runtime_code "cudaErrorSharedObjectSymbolNotFound" { number = 302 }
runtime_code "cudaErrorSharedObjectInitFailed" { number = 303 }
runtime_code "cudaErrorOperatingSystem" { number = 304 }
runtime_code "cudaErrorInvalidResourceHandle" { number = 400 }
runtime_code "cudaErrorIllegalState" { number = 401 }
runtime_code "cudaErrorLossyQuery" { number = 402 }
runtime_code "cudaErrorSymbolNotFound" { number = 500 }
runtime_code "cudaErrorNotReady" { number = 600 }
runtime_code "cudaErrorIllegalAddress" { number = 700, class = "sticky" }
runtime_code "cudaErrorLaunchOutOfResources" { number = 701 }
runtime_code "cudaErrorLaunchTimeout" { number = 702, class = "sticky" }
runtime_code "cudaErrorLaunchIncompatibleTexturing" { number = 703 }
runtime_code "cudaErrorPeerAccessAlreadyEnabled" { number = 704 }
runtime_code "cudaErrorPeerAccessNotEnabled" { number = 705 }
runtime_code "cudaErrorSetOnActiveProcess" { number = 708 }
runtime_code "cudaErrorContextIsDestroyed" { number = 709 }
runtime_code "cudaErrorAssert" { number = 710, class = "sticky" }
runtime_code "cudaErrorTooManyPeers" { number = 711 }
runtime_code "cudaErrorHostMemoryAlreadyRegistered" { number = 712 }
runtime_code "cudaErrorHostMemoryNotRegistered" { number = 713 }
runtime_code "cudaErrorHardwareStackError" { number = 714, class = "sticky" }
runtime_code "cudaErrorIllegalInstruction" { number = 715, class = "sticky" }
runtime_code "cudaErrorMisalignedAddress" { number = 716, class = "sticky" }
runtime_code "cudaErrorInvalidAddressSpace" { number = 717, class = "sticky" }
runtime_code "cudaErrorInvalidPc" { number = 718, class = "sticky" }
runtime_code "cudaErrorLaunchFailure" { number = 719, class = "sticky" }
runtime_code "cudaErrorCooperativeLaunchTooLarge" { number = 720 }
runtime_code "cudaErrorTensorMemoryLeak" { number = 721, class = "sticky" }
runtime_code "cudaErrorNotPermitted" { number = 800 }
runtime_code "cudaErrorNotSupported" { number = 801 }
runtime_code "cudaErrorSystemNotReady" { number = 802 }
runtime_code "cudaErrorSystemDriverMismatch" { number = 803 }
runtime_code "cudaErrorCompatNotSupportedOnDevice" { number = 804 }
runtime_code "cudaErrorMpsConnectionFailed" { number = 805 }
runtime_code "cudaErrorMpsRpcFailure" { number = 806 }
runtime_code "cudaErrorMpsServerNotReady" { number = 807 }
runtime_code "cudaErrorMpsMaxClientsReached" { number = 808 }
runtime_code "cudaErrorMpsMaxConnectionsReached" { number = 809 }
runtime_code "cudaErrorMpsClientTerminated" { number = 810, class = "sticky" }
runtime_code "cudaErrorCdpNotSupported" { number = 811 }
runtime_code "cudaErrorCdpVersionMismatch" { number = 812 }
runtime_code "cudaErrorStreamCaptureUnsupported" { number = 900 }
runtime_code "cudaErrorStreamCaptureInvalidated" { number = 901 }
runtime_code "cudaErrorStreamCaptureMerge" { number = 902 }
runtime_code "cudaErrorStreamCaptureUnmatched" { number = 903 }
runtime_code "cudaErrorStreamCaptureUnjoined" { number = 904 }
runtime_code "cudaErrorStreamCaptureIsolation" { number = 905 }
runtime_code "cudaErrorStreamCaptureImplicit" { number = 906 }
runtime_code "cudaErrorCapturedEvent" { number = 907 }
runtime_code "cudaErrorStreamCaptureWrongThread" { number = 908 }
runtime_code "cudaErrorTimeout" { number = 909 }
runtime_code "cudaErrorGraphExecUpdateFailure" { number = 910 }
runtime_code "cudaErrorExternalDevice" { number = 911, class = "sticky" }
runtime_code "cudaErrorInvalidClusterSize" { number = 912 }
runtime_code "cudaErrorFunctionNotLoaded" { number = 913 }
runtime_code "cudaErrorInvalidResourceType" { number = 914 }
runtime_code "cudaErrorInvalidResourceConfiguration" { number = 915 }
runtime_code "cudaErrorUnknown" { number = 999 }
runtime_code "cudaErrorApiFailureBase" { number = 10000 }

driver_type "CUCoredumpGenerationFlags" { is = "enum CUCoredumpGenerationFlags" }
driver_type "CUDA_ARRAY3D_DESCRIPTOR" { is = "struct CUDA_ARRAY3D_DESCRIPTOR_st" }
driver_type "CUDA_ARRAY3D_DESCRIPTOR_v2" { is = "struct CUDA_ARRAY3D_DESCRIPTOR_st" }
driver_type "CUDA_ARRAY_DESCRIPTOR" { is = "struct CUDA_ARRAY_DESCRIPTOR_st" }
driver_type "CUDA_ARRAY_DESCRIPTOR_v2" { is = "struct CUDA_ARRAY_DESCRIPTOR_st" }
driver_type "CUDA_ARRAY_MEMORY_REQUIREMENTS" { is = "struct CUDA_ARRAY_MEMORY_REQUIREMENTS_st" }
driver_type "CUDA_ARRAY_MEMORY_REQUIREMENTS_v1" { is = "struct CUDA_ARRAY_MEMORY_REQUIREMENTS_st" }
driver_type "CUDA_ARRAY_SPARSE_PROPERTIES" { is = "struct CUDA_ARRAY_SPARSE_PROPERTIES_st" }
driver_type "CUDA_ARRAY_SPARSE_PROPERTIES_v1" { is = "struct CUDA_ARRAY_SPARSE_PROPERTIES_st" }
driver_type "CUDA_BATCH_MEM_OP_NODE_PARAMS" { is = "struct CUDA_BATCH_MEM_OP_NODE_PARAMS_v1_st" }
driver_type "CUDA_BATCH_MEM_OP_NODE_PARAMS_v1" { is = "struct CUDA_BATCH_MEM_OP_NODE_PARAMS_v1_st" }
driver_type "CUDA_BATCH_MEM_OP_NODE_PARAMS_v2" { is = "struct CUDA_BATCH_MEM_OP_NODE_PARAMS_v2_st" }
driver_type "CUDA_CHILD_GRAPH_NODE_PARAMS" { is = "struct CUDA_CHILD_GRAPH_NODE_PARAMS_st" }
driver_type "CUDA_CONDITIONAL_NODE_PARAMS" { is = "struct CUDA_CONDITIONAL_NODE_PARAMS" }
driver_type "CUDA_EVENT_RECORD_NODE_PARAMS" { is = "struct CUDA_EVENT_RECORD_NODE_PARAMS_st" }
driver_type "CUDA_EVENT_WAIT_NODE_PARAMS" { is = "struct CUDA_EVENT_WAIT_NODE_PARAMS_st" }
driver_type "CUDA_EXTERNAL_MEMORY_BUFFER_DESC" { is = "struct CUDA_EXTERNAL_MEMORY_BUFFER_DESC_st" }
driver_type "CUDA_EXTERNAL_MEMORY_BUFFER_DESC_v1" { is = "struct CUDA_EXTERNAL_MEMORY_BUFFER_DESC_st" }
driver_type "CUDA_EXTERNAL_MEMORY_HANDLE_DESC" { is = "struct CUDA_EXTERNAL_MEMORY_HANDLE_DESC_st" }
driver_type "CUDA_EXTERNAL_MEMORY_HANDLE_DESC_v1" { is = "struct CUDA_EXTERNAL_MEMORY_HANDLE_DESC_st" }
driver_type "CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC" { is = "struct CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC_st" }
driver_type "CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC_v1" { is = "struct CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC_st" }
driver_type "CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC" { is = "struct CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC_st" }
driver_type "CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC_v1" { is = "struct CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC_st" }
driver_type "CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS" { is = "struct CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS_st" }
driver_type "CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS_v1" { is = "struct CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS_st" }
driver_type "CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS" { is = "struct CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS_st" }
driver_type "CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS_v1" { is = "struct CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS_st" }
driver_type "CUDA_EXT_SEM_SIGNAL_NODE_PARAMS" { is = "struct CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_st" }
driver_type "CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_v1" { is = "struct CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_st" }
driver_type "CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_v2" { is = "struct CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_v2_st" }
driver_type "CUDA_EXT_SEM_WAIT_NODE_PARAMS" { is = "struct CUDA_EXT_SEM_WAIT_NODE_PARAMS_st" }
driver_type "CUDA_EXT_SEM_WAIT_NODE_PARAMS_v1" { is = "struct CUDA_EXT_SEM_WAIT_NODE_PARAMS_st" }
driver_type "CUDA_EXT_SEM_WAIT_NODE_PARAMS_v2" { is = "struct CUDA_EXT_SEM_WAIT_NODE_PARAMS_v2_st" }
driver_type "CUDA_GRAPH_INSTANTIATE_PARAMS" { is = "struct CUDA_GRAPH_INSTANTIATE_PARAMS_st" }
driver_type "CUDA_HOST_NODE_PARAMS" { is = "struct CUDA_HOST_NODE_PARAMS_st" }
driver_type "CUDA_HOST_NODE_PARAMS_v1" { is = "struct CUDA_HOST_NODE_PARAMS_st" }
driver_type "CUDA_HOST_NODE_PARAMS_v2" { is = "struct CUDA_HOST_NODE_PARAMS_v2_st" }
driver_type "CUDA_KERNEL_NODE_PARAMS" { is = "struct CUDA_KERNEL_NODE_PARAMS_v2_st" }
driver_type "CUDA_KERNEL_NODE_PARAMS_v1" { is = "struct CUDA_KERNEL_NODE_PARAMS_st" }
driver_type "CUDA_KERNEL_NODE_PARAMS_v2" { is = "struct CUDA_KERNEL_NODE_PARAMS_v2_st" }
driver_type "CUDA_KERNEL_NODE_PARAMS_v3" { is = "struct CUDA_KERNEL_NODE_PARAMS_v3_st" }
driver_type "CUDA_LAUNCH_PARAMS" { is = "struct CUDA_LAUNCH_PARAMS_st" }
driver_type "CUDA_LAUNCH_PARAMS_v1" { is = "struct CUDA_LAUNCH_PARAMS_st" }
driver_type "CUDA_MEMCPY2D" { is = "struct CUDA_MEMCPY2D_st" }
driver_type "CUDA_MEMCPY2D_v2" { is = "struct CUDA_MEMCPY2D_st" }
driver_type "CUDA_MEMCPY3D" { is = "struct CUDA_MEMCPY3D_st" }
driver_type "CUDA_MEMCPY3D_BATCH_OP" { is = "struct CUDA_MEMCPY3D_BATCH_OP_st" }
driver_type "CUDA_MEMCPY3D_BATCH_OP_v1" { is = "struct CUDA_MEMCPY3D_BATCH_OP_st" }
driver_type "CUDA_MEMCPY3D_PEER" { is = "struct CUDA_MEMCPY3D_PEER_st" }
driver_type "CUDA_MEMCPY3D_PEER_v1" { is = "struct CUDA_MEMCPY3D_PEER_st" }
driver_type "CUDA_MEMCPY3D_v2" { is = "struct CUDA_MEMCPY3D_st" }
driver_type "CUDA_MEMCPY_NODE_PARAMS" { is = "struct CUDA_MEMCPY_NODE_PARAMS_st" }
driver_type "CUDA_MEMSET_NODE_PARAMS" { is = "struct CUDA_MEMSET_NODE_PARAMS_st" }
driver_type "CUDA_MEMSET_NODE_PARAMS_v1" { is = "struct CUDA_MEMSET_NODE_PARAMS_st" }
driver_type "CUDA_MEMSET_NODE_PARAMS_v2" { is = "struct CUDA_MEMSET_NODE_PARAMS_v2_st" }
driver_type "CUDA_MEM_ALLOC_NODE_PARAMS" { is = "struct CUDA_MEM_ALLOC_NODE_PARAMS_v1_st" }
driver_type "CUDA_MEM_ALLOC_NODE_PARAMS_v1" { is = "struct CUDA_MEM_ALLOC_NODE_PARAMS_v1_st" }
driver_type "CUDA_MEM_ALLOC_NODE_PARAMS_v2" { is = "struct CUDA_MEM_ALLOC_NODE_PARAMS_v2_st" }
driver_type "CUDA_MEM_FREE_NODE_PARAMS" { is = "struct CUDA_MEM_FREE_NODE_PARAMS_st" }
driver_type "CUDA_POINTER_ATTRIBUTE_ACCESS_FLAGS" { is = "enum CUDA_POINTER_ATTRIBUTE_ACCESS_FLAGS_enum" }
driver_type "CUDA_POINTER_ATTRIBUTE_P2P_TOKENS" { is = "struct CUDA_POINTER_ATTRIBUTE_P2P_TOKENS_st" }
driver_type "CUDA_POINTER_ATTRIBUTE_P2P_TOKENS_v1" { is = "struct CUDA_POINTER_ATTRIBUTE_P2P_TOKENS_st" }
driver_type "CUDA_RESOURCE_DESC" { is = "struct CUDA_RESOURCE_DESC_st" }
driver_type "CUDA_RESOURCE_DESC_v1" { is = "struct CUDA_RESOURCE_DESC_st" }
driver_type "CUDA_RESOURCE_VIEW_DESC" { is = "struct CUDA_RESOURCE_VIEW_DESC_st" }
driver_type "CUDA_RESOURCE_VIEW_DESC_v1" { is = "struct CUDA_RESOURCE_VIEW_DESC_st" }
driver_type "CUDA_TEXTURE_DESC" { is = "struct CUDA_TEXTURE_DESC_st" }
driver_type "CUDA_TEXTURE_DESC_v1" { is = "struct CUDA_TEXTURE_DESC_st" }
driver_type "CUGPUDirectRDMAWritesOrdering" { is = "enum CUGPUDirectRDMAWritesOrdering_enum" }
driver_type "CUaccessPolicyWindow" { is = "struct CUaccessPolicyWindow_st" }
driver_type "CUaccessPolicyWindow_v1" { is = "struct CUaccessPolicyWindow_st" }
driver_type "CUaccessProperty" { is = "enum CUaccessProperty_enum" }
driver_type "CUaddress_mode" { is = "enum CUaddress_mode_enum" }
driver_type "CUarray" { is = "struct CUarray_st *" }
driver_type "CUarrayMapInfo" { is = "struct CUarrayMapInfo_st" }
driver_type "CUarrayMapInfo_v1" { is = "struct CUarrayMapInfo_st" }
driver_type "CUarraySparseSubresourceType" { is = "enum CUarraySparseSubresourceType_enum" }
driver_type "CUarray_cubemap_face" { is = "enum CUarray_cubemap_face_enum" }
driver_type "CUarray_format" { is = "enum CUarray_format_enum" }
driver_type "CUasyncCallback" { is = "function *" }
driver_type "CUasyncCallbackHandle" { is = "struct CUasyncCallbackEntry_st *" }
driver_type "CUasyncNotificationInfo" { is = "struct CUasyncNotificationInfo_st" }
driver_type "CUasyncNotificationType" { is = "enum CUasyncNotificationType_enum" }
driver_type "CUatomicOperation" { is = "enum CUatomicOperation_enum" }
driver_type "CUatomicOperationCapability" { is = "enum CUatomicOperationCapability_enum" }
driver_type "CUcheckpointCheckpointArgs" { is = "struct CUcheckpointCheckpointArgs_st" }
driver_type "CUcheckpointGpuPair" { is = "struct CUcheckpointGpuPair_st" }
driver_type "CUcheckpointLockArgs" { is = "struct CUcheckpointLockArgs_st" }
driver_type "CUcheckpointRestoreArgs" { is = "struct CUcheckpointRestoreArgs_st" }
driver_type "CUcheckpointUnlockArgs" { is = "struct CUcheckpointUnlockArgs_st" }
driver_type "CUcigDataType" { is = "enum CUcigDataType_enum" }
driver_type "CUclusterSchedulingPolicy" { is = "enum CUclusterSchedulingPolicy_enum" }
driver_type "CUcomputemode" { is = "enum CUcomputemode_enum" }
driver_type "CUcontext" { is = "struct CUctx_st *" }
driver_type "CUcoredumpSettings" { is = "enum CUcoredumpSettings_enum" }
driver_type "CUctxCigParam" { is = "struct CUctxCigParam_st" }
driver_type "CUctxCreateParams" { is = "struct CUctxCreateParams_st" }
driver_type "CUctx_flags" { is = "enum CUctx_flags_enum" }
driver_type "CUdevResource" { is = "struct CUdevResource_st" }
driver_type "CUdevResourceDesc" { is = "struct CUdevResourceDesc_st *" }
driver_type "CUdevResourceType" { is = "enum CUdevResourceType" }
driver_type "CUdevResource_v1" { is = "struct CUdevResource_st" }
driver_type "CUdevSmResource" { is = "struct CUdevSmResource_st" }
driver_type "CUdevSmResourceSplit_flags" { is = "enum CUdevSmResourceSplit_flags" }
driver_type "CUdevice" { is = "int" }
driver_type "CUdeviceNumaConfig" { is = "enum CUdeviceNumaConfig_enum" }
driver_type "CUdevice_P2PAttribute" { is = "enum CUdevice_P2PAttribute_enum" }
driver_type "CUdevice_attribute" { is = "enum CUdevice_attribute_enum" }
driver_type "CUdevice_v1" { is = "int" }
driver_type "CUdeviceptr" { is = "unsigned long long" }
driver_type "CUdeviceptr_v2" { is = "unsigned long long" }
driver_type "CUdevprop" { is = "struct CUdevprop_st" }
driver_type "CUdevprop_v1" { is = "struct CUdevprop_st" }
driver_type "CUdriverProcAddressQueryResult" { is = "enum CUdriverProcAddressQueryResult_enum" }
driver_type "CUdriverProcAddress_flags" { is = "enum CUdriverProcAddress_flags_enum" }
driver_type "CUevent" { is = "struct CUevent_st *" }
driver_type "CUevent_flags" { is = "enum CUevent_flags_enum" }
driver_type "CUevent_record_flags" { is = "enum CUevent_record_flags_enum" }
driver_type "CUevent_sched_flags" { is = "enum CUevent_sched_flags_enum" }
driver_type "CUevent_wait_flags" { is = "enum CUevent_wait_flags_enum" }
driver_type "CUexecAffinityParam" { is = "struct CUexecAffinityParam_st" }
driver_type "CUexecAffinityParam_v1" { is = "struct CUexecAffinityParam_st" }
driver_type "CUexecAffinitySmCount" { is = "struct CUexecAffinitySmCount_st" }
driver_type "CUexecAffinitySmCount_v1" { is = "struct CUexecAffinitySmCount_st" }
driver_type "CUexecAffinityType" { is = "enum CUexecAffinityType_enum" }
driver_type "CUextent3D" { is = "struct CUextent3D_st" }
driver_type "CUextent3D_v1" { is = "struct CUextent3D_st" }
driver_type "CUexternalMemory" { is = "struct CUextMemory_st *" }
driver_type "CUexternalMemoryHandleType" { is = "enum CUexternalMemoryHandleType_enum" }
driver_type "CUexternalSemaphore" { is = "struct CUextSemaphore_st *" }
driver_type "CUexternalSemaphoreHandleType" { is = "enum CUexternalSemaphoreHandleType_enum" }
driver_type "CUfilter_mode" { is = "enum CUfilter_mode_enum" }
driver_type "CUflushGPUDirectRDMAWritesOptions" { is = "enum CUflushGPUDirectRDMAWritesOptions_enum" }
driver_type "CUflushGPUDirectRDMAWritesScope" { is = "enum CUflushGPUDirectRDMAWritesScope_enum" }
driver_type "CUflushGPUDirectRDMAWritesTarget" { is = "enum CUflushGPUDirectRDMAWritesTarget_enum" }
driver_type "CUfunc_cache" { is = "enum CUfunc_cache_enum" }
driver_type "CUfunction" { is = "struct CUfunc_st *" }
driver_type "CUfunctionLoadingState" { is = "enum CUfunctionLoadingState_enum" }
driver_type "CUfunction_attribute" { is = "enum CUfunction_attribute_enum" }
driver_type "CUgraph" { is = "struct CUgraph_st *" }
driver_type "CUgraphChildGraphNodeOwnership" { is = "enum CUgraphChildGraphNodeOwnership_enum" }
driver_type "CUgraphConditionalHandle" { is = "uint64_t" }
driver_type "CUgraphConditionalNodeType" { is = "enum CUgraphConditionalNodeType_enum" }
driver_type "CUgraphDebugDot_flags" { is = "enum CUgraphDebugDot_flags_enum" }
driver_type "CUgraphDependencyType" { is = "enum CUgraphDependencyType_enum" }
driver_type "CUgraphDeviceNode" { is = "struct CUgraphDeviceUpdatableNode_st *" }
driver_type "CUgraphEdgeData" { is = "struct CUgraphEdgeData_st" }
driver_type "CUgraphExec" { is = "struct CUgraphExec_st *" }
driver_type "CUgraphExecUpdateResult" { is = "enum CUgraphExecUpdateResult_enum" }
driver_type "CUgraphExecUpdateResultInfo" { is = "struct CUgraphExecUpdateResultInfo_st" }
driver_type "CUgraphExecUpdateResultInfo_v1" { is = "struct CUgraphExecUpdateResultInfo_st" }
driver_type "CUgraphInstantiateResult" { is = "enum CUgraphInstantiateResult_enum" }
driver_type "CUgraphInstantiate_flags" { is = "enum CUgraphInstantiate_flags_enum" }
driver_type "CUgraphMem_attribute" { is = "enum CUgraphMem_attribute_enum" }
driver_type "CUgraphNode" { is = "struct CUgraphNode_st *" }
driver_type "CUgraphNodeParams" { is = "struct CUgraphNodeParams_st" }
driver_type "CUgraphNodeType" { is = "enum CUgraphNodeType_enum" }
driver_type "CUgraphicsMapResourceFlags" { is = "enum CUgraphicsMapResourceFlags_enum" }
driver_type "CUgraphicsRegisterFlags" { is = "enum CUgraphicsRegisterFlags_enum" }
driver_type "CUgraphicsResource" { is = "struct CUgraphicsResource_st *" }
driver_type "CUgreenCtx" { is = "struct CUgreenCtx_st *" }
driver_type "CUgreenCtxCreate_flags" { is = "enum CUgreenCtxCreate_flags" }
driver_type "CUhostFn" { is = "function *" }
driver_type "CUipcEventHandle" { is = "struct CUipcEventHandle_st" }
driver_type "CUipcEventHandle_v1" { is = "struct CUipcEventHandle_st" }
driver_type "CUipcMemHandle" { is = "struct CUipcMemHandle_st" }
driver_type "CUipcMemHandle_v1" { is = "struct CUipcMemHandle_st" }
driver_type "CUipcMem_flags" { is = "enum CUipcMem_flags_enum" }
driver_type "CUjitInputType" { is = "enum CUjitInputType_enum" }
driver_type "CUjit_cacheMode" { is = "enum CUjit_cacheMode_enum" }
driver_type "CUjit_fallback" { is = "enum CUjit_fallback_enum" }
driver_type "CUjit_option" { is = "enum CUjit_option_enum" }
driver_type "CUjit_target" { is = "enum CUjit_target_enum" }
driver_type "CUkernel" { is = "struct CUkern_st *" }
driver_type "CUkernelNodeAttrID" { is = "enum CUlaunchAttributeID_enum" }
driver_type "CUkernelNodeAttrValue" { is = "union CUlaunchAttributeValue_union" }
driver_type "CUkernelNodeAttrValue_v1" { is = "union CUlaunchAttributeValue_union" }
driver_type "CUlaunchAttribute" { is = "struct CUlaunchAttribute_st" }
driver_type "CUlaunchAttributeID" { is = "enum CUlaunchAttributeID_enum" }
driver_type "CUlaunchAttributeValue" { is = "union CUlaunchAttributeValue_union" }
driver_type "CUlaunchConfig" { is = "struct CUlaunchConfig_st" }
driver_type "CUlaunchMemSyncDomain" { is = "enum CUlaunchMemSyncDomain_enum" }
driver_type "CUlaunchMemSyncDomainMap" { is = "struct CUlaunchMemSyncDomainMap_st" }
driver_type "CUlibrary" { is = "struct CUlib_st *" }
driver_type "CUlibraryHostUniversalFunctionAndDataTable" { is = "struct CUlibraryHostUniversalFunctionAndDataTable_st" }
driver_type "CUlibraryOption" { is = "enum CUlibraryOption_enum" }
driver_type "CUlimit" { is = "enum CUlimit_enum" }
driver_type "CUlinkState" { is = "struct CUlinkState_st *" }
driver_type "CUlogIterator" { is = "unsigned int" }
driver_type "CUlogLevel" { is = "enum CUlogLevel_enum" }
driver_type "CUlogsCallback" { is = "function *" }
driver_type "CUlogsCallbackHandle" { is = "struct CUlogsCallbackEntry_st *" }
driver_type "CUmemAccessDesc" { is = "struct CUmemAccessDesc_st" }
driver_type "CUmemAccessDesc_v1" { is = "struct CUmemAccessDesc_st" }
driver_type "CUmemAccess_flags" { is = "enum CUmemAccess_flags_enum" }
driver_type "CUmemAllocationCompType" { is = "enum CUmemAllocationCompType_enum" }
driver_type "CUmemAllocationGranularity_flags" { is = "enum CUmemAllocationGranularity_flags_enum" }
driver_type "CUmemAllocationHandleType" { is = "enum CUmemAllocationHandleType_enum" }
driver_type "CUmemAllocationProp" { is = "struct CUmemAllocationProp_st" }
driver_type "CUmemAllocationProp_v1" { is = "struct CUmemAllocationProp_st" }
driver_type "CUmemAllocationType" { is = "enum CUmemAllocationType_enum" }
driver_type "CUmemAttach_flags" { is = "enum CUmemAttach_flags_enum" }
driver_type "CUmemDecompressAlgorithm" { is = "enum CUmemDecompressAlgorithm_enum" }
driver_type "CUmemDecompressParams" { is = "struct CUmemDecompressParams_st" }
driver_type "CUmemFabricHandle" { is = "struct CUmemFabricHandle_st" }
driver_type "CUmemFabricHandle_v1" { is = "struct CUmemFabricHandle_st" }
driver_type "CUmemGenericAllocationHandle" { is = "unsigned long long" }
driver_type "CUmemGenericAllocationHandle_v1" { is = "unsigned long long" }
driver_type "CUmemHandleType" { is = "enum CUmemHandleType_enum" }
driver_type "CUmemLocation" { is = "struct CUmemLocation_st" }
driver_type "CUmemLocationType" { is = "enum CUmemLocationType_enum" }
driver_type "CUmemLocation_v1" { is = "struct CUmemLocation_st" }
driver_type "CUmemOperationType" { is = "enum CUmemOperationType_enum" }
driver_type "CUmemPoolProps" { is = "struct CUmemPoolProps_st" }
driver_type "CUmemPoolProps_v1" { is = "struct CUmemPoolProps_st" }
driver_type "CUmemPoolPtrExportData" { is = "struct CUmemPoolPtrExportData_st" }
driver_type "CUmemPoolPtrExportData_v1" { is = "struct CUmemPoolPtrExportData_st" }
driver_type "CUmemPool_attribute" { is = "enum CUmemPool_attribute_enum" }
driver_type "CUmemRangeFlags" { is = "enum CUmemRangeFlags_enum" }
driver_type "CUmemRangeHandleType" { is = "enum CUmemRangeHandleType_enum" }
driver_type "CUmem_advise" { is = "enum CUmem_advise_enum" }
driver_type "CUmem_range_attribute" { is = "enum CUmem_range_attribute_enum" }
driver_type "CUmemcpy3DOperand" { is = "struct CUmemcpy3DOperand_st" }
driver_type "CUmemcpy3DOperandType" { is = "enum CUmemcpy3DOperandType_enum" }
driver_type "CUmemcpy3DOperand_v1" { is = "struct CUmemcpy3DOperand_st" }
driver_type "CUmemcpyAttributes" { is = "struct CUmemcpyAttributes_st" }
driver_type "CUmemcpyAttributes_v1" { is = "struct CUmemcpyAttributes_st" }
driver_type "CUmemcpyFlags" { is = "enum CUmemcpyFlags_enum" }
driver_type "CUmemcpySrcAccessOrder" { is = "enum CUmemcpySrcAccessOrder_enum" }
driver_type "CUmemoryPool" { is = "struct CUmemPoolHandle_st *" }
driver_type "CUmemorytype" { is = "enum CUmemorytype_enum" }
driver_type "CUmipmappedArray" { is = "struct CUmipmappedArray_st *" }
driver_type "CUmodule" { is = "struct CUmod_st *" }
driver_type "CUmoduleLoadingMode" { is = "enum CUmoduleLoadingMode_enum" }
driver_type "CUmulticastGranularity_flags" { is = "enum CUmulticastGranularity_flags_enum" }
driver_type "CUmulticastObjectProp" { is = "struct CUmulticastObjectProp_st" }
driver_type "CUmulticastObjectProp_v1" { is = "struct CUmulticastObjectProp_st" }
driver_type "CUoccupancyB2DSize" { is = "function *" }
driver_type "CUoccupancy_flags" { is = "enum CUoccupancy_flags_enum" }
driver_type "CUoffset3D" { is = "struct CUoffset3D_st" }
driver_type "CUoffset3D_v1" { is = "struct CUoffset3D_st" }
driver_type "CUpointer_attribute" { is = "enum CUpointer_attribute_enum" }
driver_type "CUprocessState" { is = "enum CUprocessState_enum" }
driver_type "CUresourceViewFormat" { is = "enum CUresourceViewFormat_enum" }
driver_type "CUresourcetype" { is = "enum CUresourcetype_enum" }
driver_type "CUresult" { is = "enum cudaError_enum" }
driver_type "CUshared_carveout" { is = "enum CUshared_carveout_enum" }
driver_type "CUsharedconfig" { is = "enum CUsharedconfig_enum" }
driver_type "CUstream" { is = "struct CUstream_st *" }
driver_type "CUstreamAttrID" { is = "enum CUlaunchAttributeID_enum" }
driver_type "CUstreamAttrValue" { is = "union CUlaunchAttributeValue_union" }
driver_type "CUstreamAttrValue_v1" { is = "union CUlaunchAttributeValue_union" }
driver_type "CUstreamBatchMemOpParams" { is = "union CUstreamBatchMemOpParams_union" }
driver_type "CUstreamBatchMemOpParams_v1" { is = "union CUstreamBatchMemOpParams_union" }
driver_type "CUstreamBatchMemOpType" { is = "enum CUstreamBatchMemOpType_enum" }
driver_type "CUstreamCallback" { is = "function *" }
driver_type "CUstreamCaptureMode" { is = "enum CUstreamCaptureMode_enum" }
driver_type "CUstreamCaptureStatus" { is = "enum CUstreamCaptureStatus_enum" }
driver_type "CUstreamMemoryBarrier_flags" { is = "enum CUstreamMemoryBarrier_flags_enum" }
driver_type "CUstreamUpdateCaptureDependencies_flags" { is = "enum CUstreamUpdateCaptureDependencies_flags_enum" }
driver_type "CUstreamWaitValue_flags" { is = "enum CUstreamWaitValue_flags_enum" }
driver_type "CUstreamWriteValue_flags" { is = "enum CUstreamWriteValue_flags_enum" }
driver_type "CUstream_flags" { is = "enum CUstream_flags_enum" }
driver_type "CUsurfObject" { is = "unsigned long long" }
driver_type "CUsurfObject_v1" { is = "unsigned long long" }
driver_type "CUsurfref" { is = "struct CUsurfref_st *" }
driver_type "CUsynchronizationPolicy" { is = "enum CUsynchronizationPolicy_enum" }
driver_type "CUtensorMap" { is = "struct CUtensorMap_st" }
driver_type "CUtensorMapDataType" { is = "enum CUtensorMapDataType_enum" }
driver_type "CUtensorMapFloatOOBfill" { is = "enum CUtensorMapFloatOOBfill_enum" }
driver_type "CUtensorMapIm2ColWideMode" { is = "enum CUtensorMapIm2ColWideMode_enum" }
driver_type "CUtensorMapInterleave" { is = "enum CUtensorMapInterleave_enum" }
driver_type "CUtensorMapL2promotion" { is = "enum CUtensorMapL2promotion_enum" }
driver_type "CUtensorMapSwizzle" { is = "enum CUtensorMapSwizzle_enum" }
driver_type "CUtexObject" { is = "unsigned long long" }
driver_type "CUtexObject_v1" { is = "unsigned long long" }
driver_type "CUtexref" { is = "struct CUtexref_st *" }
driver_type "CUuserObject" { is = "struct CUuserObject_st *" }
driver_type "CUuserObjectRetain_flags" { is = "enum CUuserObjectRetain_flags_enum" }
driver_type "CUuserObject_flags" { is = "enum CUuserObject_flags_enum" }
driver_type "CUuuid" { is = "struct CUuuid_st" }
driver_type "cl_context_flags" { is = "enum cl_context_flags_enum" }
driver_type "cl_event_flags" { is = "enum cl_event_flags_enum" }
driver_type "cuuint32_t" { is = "uint32_t" }
driver_type "cuuint64_t" { is = "uint64_t" }

driver_function "cuArray3DCreate" { selected = 3020, variants = {
  { 3020, "cuArray3DCreate_v2", "CUarray *, const CUDA_ARRAY3D_DESCRIPTOR *" },
} }
driver_function "cuArray3DGetDescriptor" { selected = 3020, variants = {
  { 3020, "cuArray3DGetDescriptor_v2", "CUDA_ARRAY3D_DESCRIPTOR *, CUarray" },
} }
driver_function "cuArrayCreate" { selected = 3020, variants = {
  { 3020, "cuArrayCreate_v2", "CUarray *, const CUDA_ARRAY_DESCRIPTOR *" },
} }
driver_function "cuArrayDestroy" { selected = 2000, variants = {
  { 2000, "cuArrayDestroy", "CUarray" },
} }
driver_function "cuArrayGetDescriptor" { selected = 3020, variants = {
  { 3020, "cuArrayGetDescriptor_v2", "CUDA_ARRAY_DESCRIPTOR *, CUarray" },
} }
driver_function "cuArrayGetMemoryRequirements" { selected = 11060, variants = {
  { 11060, "cuArrayGetMemoryRequirements", "CUDA_ARRAY_MEMORY_REQUIREMENTS *, CUarray, CUdevice" },
} }
driver_function "cuArrayGetPlane" { selected = 11020, variants = {
  { 11020, "cuArrayGetPlane", "CUarray *, CUarray, unsigned int" },
} }
driver_function "cuArrayGetSparseProperties" { selected = 11010, variants = {
  { 11010, "cuArrayGetSparseProperties", "CUDA_ARRAY_SPARSE_PROPERTIES *, CUarray" },
} }
driver_function "cuCheckpointProcessCheckpoint" { selected = 12080, variants = {
  { 12080, "cuCheckpointProcessCheckpoint", "int, CUcheckpointCheckpointArgs *" },
} }
driver_function "cuCheckpointProcessGetRestoreThreadId" { selected = 12080, variants = {
  { 12080, "cuCheckpointProcessGetRestoreThreadId", "int, int *" },
} }
driver_function "cuCheckpointProcessGetState" { selected = 12080, variants = {
  { 12080, "cuCheckpointProcessGetState", "int, CUprocessState *" },
} }
driver_function "cuCheckpointProcessLock" { selected = 12080, variants = {
  { 12080, "cuCheckpointProcessLock", "int, CUcheckpointLockArgs *" },
} }
driver_function "cuCheckpointProcessRestore" { selected = 12080, variants = {
  { 12080, "cuCheckpointProcessRestore", "int, CUcheckpointRestoreArgs *" },
} }
driver_function "cuCheckpointProcessUnlock" { selected = 12080, variants = {
  { 12080, "cuCheckpointProcessUnlock", "int, CUcheckpointUnlockArgs *" },
} }
driver_function "cuCoredumpGetAttribute" { selected = 12010, variants = {
  { 12010, "cuCoredumpGetAttribute", "CUcoredumpSettings, void *, size_t *" },
} }
driver_function "cuCoredumpGetAttributeGlobal" { selected = 12010, variants = {
  { 12010, "cuCoredumpGetAttributeGlobal", "CUcoredumpSettings, void *, size_t *" },
} }
driver_function "cuCoredumpSetAttribute" { selected = 12010, variants = {
  { 12010, "cuCoredumpSetAttribute", "CUcoredumpSettings, void *, size_t *" },
} }
driver_function "cuCoredumpSetAttributeGlobal" { selected = 12010, variants = {
  { 12010, "cuCoredumpSetAttributeGlobal", "CUcoredumpSettings, void *, size_t *" },
} }
driver_function "cuCtxAttach" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuCtxAttach", "CUcontext *, unsigned int" },
} }
driver_function "cuCtxCreate" { selected = 12050, variants = {
  { 3020, false, "CUcontext *, unsigned int, CUdevice" },
  { 11040, false, "CUcontext *, CUexecAffinityParam *, int, unsigned int, CUdevice" },
  { 12050, "cuCtxCreate_v4", "CUcontext *, CUctxCreateParams *, unsigned int, CUdevice" },
} }
driver_function "cuCtxDestroy" { selected = 4000, variants = {
  { 4000, "cuCtxDestroy_v2", "CUcontext" },
} }
driver_function "cuCtxDetach" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuCtxDetach", "CUcontext" },
} }
driver_function "cuCtxDisablePeerAccess" { selected = 4000, variants = {
  { 4000, "cuCtxDisablePeerAccess", "CUcontext" },
} }
driver_function "cuCtxEnablePeerAccess" { selected = 4000, variants = {
  { 4000, "cuCtxEnablePeerAccess", "CUcontext, unsigned int" },
} }
driver_function "cuCtxFromGreenCtx" { selected = 12040, variants = {
  { 12040, "cuCtxFromGreenCtx", "CUcontext *, CUgreenCtx" },
} }
driver_function "cuCtxGetApiVersion" { selected = 3020, variants = {
  { 3020, "cuCtxGetApiVersion", "CUcontext, unsigned int *" },
} }
driver_function "cuCtxGetCacheConfig" { selected = 3020, variants = {
  { 3020, "cuCtxGetCacheConfig", "CUfunc_cache *" },
} }
driver_function "cuCtxGetCurrent" { selected = 4000, variants = {
  { 4000, "cuCtxGetCurrent", "CUcontext *" },
} }
driver_function "cuCtxGetDevResource" { selected = 12040, variants = {
  { 12040, "cuCtxGetDevResource", "CUcontext, CUdevResource *, CUdevResourceType" },
} }
driver_function "cuCtxGetDevice" { selected = 2000, variants = {
  { 2000, "cuCtxGetDevice", "CUdevice *" },
  { 13000, "cuCtxGetDevice_v2", "CUdevice *, CUcontext" },
} }
driver_function "cuCtxGetExecAffinity" { selected = 11040, variants = {
  { 11040, "cuCtxGetExecAffinity", "CUexecAffinityParam *, CUexecAffinityType" },
} }
driver_function "cuCtxGetFlags" { selected = 7000, variants = {
  { 7000, "cuCtxGetFlags", "unsigned int *" },
} }
driver_function "cuCtxGetId" { selected = 12000, variants = {
  { 12000, "cuCtxGetId", "CUcontext, unsigned long long *" },
} }
driver_function "cuCtxGetLimit" { selected = 3010, variants = {
  { 3010, "cuCtxGetLimit", "size_t *, CUlimit" },
} }
driver_function "cuCtxGetSharedMemConfig" { selected = 4020, deprecated = true, variants = {
  { 4020, "cuCtxGetSharedMemConfig", "CUsharedconfig *" },
} }
driver_function "cuCtxGetStreamPriorityRange" { selected = 5050, variants = {
  { 5050, "cuCtxGetStreamPriorityRange", "int *, int *" },
} }
driver_function "cuCtxPopCurrent" { selected = 4000, variants = {
  { 4000, "cuCtxPopCurrent_v2", "CUcontext *" },
} }
driver_function "cuCtxPushCurrent" { selected = 4000, variants = {
  { 4000, "cuCtxPushCurrent_v2", "CUcontext" },
} }
driver_function "cuCtxRecordEvent" { selected = 12050, variants = {
  { 12050, "cuCtxRecordEvent", "CUcontext, CUevent" },
} }
driver_function "cuCtxResetPersistingL2Cache" { selected = 11000, variants = {
  { 11000, "cuCtxResetPersistingL2Cache", "" },
} }
driver_function "cuCtxSetCacheConfig" { selected = 3020, variants = {
  { 3020, "cuCtxSetCacheConfig", "CUfunc_cache" },
} }
driver_function "cuCtxSetCurrent" { selected = 4000, variants = {
  { 4000, "cuCtxSetCurrent", "CUcontext" },
} }
driver_function "cuCtxSetFlags" { selected = 12010, variants = {
  { 12010, "cuCtxSetFlags", "unsigned int" },
} }
driver_function "cuCtxSetLimit" { selected = 3010, variants = {
  { 3010, "cuCtxSetLimit", "CUlimit, size_t" },
} }
driver_function "cuCtxSetSharedMemConfig" { selected = 4020, deprecated = true, variants = {
  { 4020, "cuCtxSetSharedMemConfig", "CUsharedconfig" },
} }
driver_function "cuCtxSynchronize" { selected = 2000, variants = {
  { 2000, "cuCtxSynchronize", "" },
  { 13000, "cuCtxSynchronize_v2", "CUcontext" },
} }
driver_function "cuCtxWaitEvent" { selected = 12050, variants = {
  { 12050, "cuCtxWaitEvent", "CUcontext, CUevent" },
} }
driver_function "cuDestroyExternalMemory" { selected = 10000, variants = {
  { 10000, "cuDestroyExternalMemory", "CUexternalMemory" },
} }
driver_function "cuDestroyExternalSemaphore" { selected = 10000, variants = {
  { 10000, "cuDestroyExternalSemaphore", "CUexternalSemaphore" },
} }
driver_function "cuDevResourceGenerateDesc" { selected = 12040, variants = {
  { 12040, "cuDevResourceGenerateDesc", "CUdevResourceDesc *, CUdevResource *, unsigned int" },
} }
driver_function "cuDevSmResourceSplitByCount" { selected = 12040, variants = {
  { 12040, "cuDevSmResourceSplitByCount", "CUdevResource *, unsigned int *, const CUdevResource *, CUdevResource *, unsigned int, unsigned int" },
} }
driver_function "cuDeviceCanAccessPeer" { selected = 4000, variants = {
  { 4000, "cuDeviceCanAccessPeer", "int *, CUdevice, CUdevice" },
} }
driver_function "cuDeviceComputeCapability" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuDeviceComputeCapability", "int *, int *, CUdevice" },
} }
driver_function "cuDeviceGet" { selected = 2000, variants = {
  { 2000, "cuDeviceGet", "CUdevice *, int" },
} }
driver_function "cuDeviceGetAttribute" { selected = 2000, variants = {
  { 2000, "cuDeviceGetAttribute", "int *, CUdevice_attribute, CUdevice" },
} }
driver_function "cuDeviceGetByPCIBusId" { selected = 4010, variants = {
  { 4010, "cuDeviceGetByPCIBusId", "CUdevice *, const char *" },
} }
driver_function "cuDeviceGetCount" { selected = 2000, variants = {
  { 2000, "cuDeviceGetCount", "int *" },
} }
driver_function "cuDeviceGetDefaultMemPool" { selected = 11020, variants = {
  { 11020, "cuDeviceGetDefaultMemPool", "CUmemoryPool *, CUdevice" },
} }
driver_function "cuDeviceGetDevResource" { selected = 12040, variants = {
  { 12040, "cuDeviceGetDevResource", "CUdevice, CUdevResource *, CUdevResourceType" },
} }
driver_function "cuDeviceGetExecAffinitySupport" { selected = 11040, variants = {
  { 11040, "cuDeviceGetExecAffinitySupport", "int *, CUexecAffinityType, CUdevice" },
} }
driver_function "cuDeviceGetGraphMemAttribute" { selected = 11040, variants = {
  { 11040, "cuDeviceGetGraphMemAttribute", "CUdevice, CUgraphMem_attribute, void *" },
} }
driver_function "cuDeviceGetHostAtomicCapabilities" { selected = 13000, variants = {
  { 13000, "cuDeviceGetHostAtomicCapabilities", "unsigned int *, const CUatomicOperation *, unsigned int, CUdevice" },
} }
driver_function "cuDeviceGetLuid" { selected = 10000, variants = {
  { 10000, "cuDeviceGetLuid", "char *, unsigned int *, CUdevice" },
} }
driver_function "cuDeviceGetMemPool" { selected = 11020, variants = {
  { 11020, "cuDeviceGetMemPool", "CUmemoryPool *, CUdevice" },
} }
driver_function "cuDeviceGetName" { selected = 2000, variants = {
  { 2000, "cuDeviceGetName", "char *, int, CUdevice" },
} }
driver_function "cuDeviceGetNvSciSyncAttributes" { selected = 10020, variants = {
  { 10020, "cuDeviceGetNvSciSyncAttributes", "void *, CUdevice, int" },
} }
driver_function "cuDeviceGetP2PAtomicCapabilities" { selected = 13000, variants = {
  { 13000, "cuDeviceGetP2PAtomicCapabilities", "unsigned int *, const CUatomicOperation *, unsigned int, CUdevice, CUdevice" },
} }
driver_function "cuDeviceGetP2PAttribute" { selected = 8000, variants = {
  { 8000, "cuDeviceGetP2PAttribute", "int *, CUdevice_P2PAttribute, CUdevice, CUdevice" },
} }
driver_function "cuDeviceGetPCIBusId" { selected = 4010, variants = {
  { 4010, "cuDeviceGetPCIBusId", "char *, int, CUdevice" },
} }
driver_function "cuDeviceGetProperties" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuDeviceGetProperties", "CUdevprop *, CUdevice" },
} }
driver_function "cuDeviceGetTexture1DLinearMaxWidth" { selected = 11010, variants = {
  { 11010, "cuDeviceGetTexture1DLinearMaxWidth", "size_t *, CUarray_format, unsigned int, CUdevice" },
} }
driver_function "cuDeviceGetUuid" { selected = 11040, variants = {
  { 9020, false, "CUuuid *, CUdevice" },
  { 11040, "cuDeviceGetUuid_v2", "CUuuid *, CUdevice" },
} }
driver_function "cuDeviceGraphMemTrim" { selected = 11040, variants = {
  { 11040, "cuDeviceGraphMemTrim", "CUdevice" },
} }
driver_function "cuDevicePrimaryCtxGetState" { selected = 7000, variants = {
  { 7000, "cuDevicePrimaryCtxGetState", "CUdevice, unsigned int *, int *" },
} }
driver_function "cuDevicePrimaryCtxRelease" { selected = 11000, variants = {
  { 11000, "cuDevicePrimaryCtxRelease_v2", "CUdevice" },
} }
driver_function "cuDevicePrimaryCtxReset" { selected = 11000, variants = {
  { 11000, "cuDevicePrimaryCtxReset_v2", "CUdevice" },
} }
driver_function "cuDevicePrimaryCtxRetain" { selected = 7000, variants = {
  { 7000, "cuDevicePrimaryCtxRetain", "CUcontext *, CUdevice" },
} }
driver_function "cuDevicePrimaryCtxSetFlags" { selected = 11000, variants = {
  { 11000, "cuDevicePrimaryCtxSetFlags_v2", "CUdevice, unsigned int" },
} }
driver_function "cuDeviceRegisterAsyncNotification" { selected = 12040, variants = {
  { 12040, "cuDeviceRegisterAsyncNotification", "CUdevice, CUasyncCallback, void *, CUasyncCallbackHandle *" },
} }
driver_function "cuDeviceSetGraphMemAttribute" { selected = 11040, variants = {
  { 11040, "cuDeviceSetGraphMemAttribute", "CUdevice, CUgraphMem_attribute, void *" },
} }
driver_function "cuDeviceSetMemPool" { selected = 11020, variants = {
  { 11020, "cuDeviceSetMemPool", "CUdevice, CUmemoryPool" },
} }
driver_function "cuDeviceTotalMem" { selected = 3020, variants = {
  { 3020, "cuDeviceTotalMem_v2", "size_t *, CUdevice" },
} }
driver_function "cuDeviceUnregisterAsyncNotification" { selected = 12040, variants = {
  { 12040, "cuDeviceUnregisterAsyncNotification", "CUdevice, CUasyncCallbackHandle" },
} }
driver_function "cuDriverGetVersion" { selected = 2020, variants = {
  { 2020, "cuDriverGetVersion", "int *" },
} }
driver_function "cuEventCreate" { selected = 2000, variants = {
  { 2000, "cuEventCreate", "CUevent *, unsigned int" },
} }
driver_function "cuEventDestroy" { selected = 4000, variants = {
  { 4000, "cuEventDestroy_v2", "CUevent" },
} }
driver_function "cuEventElapsedTime" { selected = 12080, variants = {
  { 2000, false, "float *, CUevent, CUevent" },
  { 12080, "cuEventElapsedTime_v2", "float *, CUevent, CUevent" },
} }
driver_function "cuEventQuery" { selected = 2000, variants = {
  { 2000, "cuEventQuery", "CUevent" },
} }
driver_function "cuEventRecord" { selected = 2000, variants = {
  { 2000, "cuEventRecord", "CUevent, CUstream" },
} }
driver_function "cuEventRecordWithFlags" { selected = 11010, variants = {
  { 11010, "cuEventRecordWithFlags", "CUevent, CUstream, unsigned int" },
} }
driver_function "cuEventSynchronize" { selected = 2000, variants = {
  { 2000, "cuEventSynchronize", "CUevent" },
} }
driver_function "cuExternalMemoryGetMappedBuffer" { selected = 10000, variants = {
  { 10000, "cuExternalMemoryGetMappedBuffer", "CUdeviceptr *, CUexternalMemory, const CUDA_EXTERNAL_MEMORY_BUFFER_DESC *" },
} }
driver_function "cuExternalMemoryGetMappedMipmappedArray" { selected = 10000, variants = {
  { 10000, "cuExternalMemoryGetMappedMipmappedArray", "CUmipmappedArray *, CUexternalMemory, const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC *" },
} }
driver_function "cuFlushGPUDirectRDMAWrites" { selected = 11030, variants = {
  { 11030, "cuFlushGPUDirectRDMAWrites", "CUflushGPUDirectRDMAWritesTarget, CUflushGPUDirectRDMAWritesScope" },
} }
driver_function "cuFuncGetAttribute" { selected = 2020, variants = {
  { 2020, "cuFuncGetAttribute", "int *, CUfunction_attribute, CUfunction" },
} }
driver_function "cuFuncGetModule" { selected = 11000, variants = {
  { 11000, "cuFuncGetModule", "CUmodule *, CUfunction" },
} }
driver_function "cuFuncGetName" { selected = 12030, variants = {
  { 12030, "cuFuncGetName", "const char **, CUfunction" },
} }
driver_function "cuFuncGetParamInfo" { selected = 12040, variants = {
  { 12040, "cuFuncGetParamInfo", "CUfunction, size_t, size_t *, size_t *" },
} }
driver_function "cuFuncIsLoaded" { selected = 12040, variants = {
  { 12040, "cuFuncIsLoaded", "CUfunctionLoadingState *, CUfunction" },
} }
driver_function "cuFuncLoad" { selected = 12040, variants = {
  { 12040, "cuFuncLoad", "CUfunction" },
} }
driver_function "cuFuncSetAttribute" { selected = 9000, variants = {
  { 9000, "cuFuncSetAttribute", "CUfunction, CUfunction_attribute, int" },
} }
driver_function "cuFuncSetBlockShape" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuFuncSetBlockShape", "CUfunction, int, int, int" },
} }
driver_function "cuFuncSetCacheConfig" { selected = 3000, variants = {
  { 3000, "cuFuncSetCacheConfig", "CUfunction, CUfunc_cache" },
} }
driver_function "cuFuncSetSharedMemConfig" { selected = 4020, deprecated = true, variants = {
  { 4020, "cuFuncSetSharedMemConfig", "CUfunction, CUsharedconfig" },
} }
driver_function "cuFuncSetSharedSize" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuFuncSetSharedSize", "CUfunction, unsigned int" },
} }
driver_function "cuGetErrorName" { selected = 6000, variants = {
  { 6000, "cuGetErrorName", "CUresult, const char **" },
} }
driver_function "cuGetErrorString" { selected = 6000, variants = {
  { 6000, "cuGetErrorString", "CUresult, const char **" },
} }
driver_function "cuGetExportTable" { selected = 3000, variants = {
  { 3000, "cuGetExportTable", "const void **, const CUuuid *" },
} }
driver_function "cuGetProcAddress" { selected = 12000, variants = {
  { 11030, false, "const char *, void **, int, cuuint64_t" },
  { 12000, "cuGetProcAddress_v2", "const char *, void **, int, cuuint64_t, CUdriverProcAddressQueryResult *" },
} }
driver_function "cuGraphAddBatchMemOpNode" { selected = 11070, variants = {
  { 11070, "cuGraphAddBatchMemOpNode", "CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_BATCH_MEM_OP_NODE_PARAMS *" },
} }
driver_function "cuGraphAddChildGraphNode" { selected = 10000, variants = {
  { 10000, "cuGraphAddChildGraphNode", "CUgraphNode *, CUgraph, const CUgraphNode *, size_t, CUgraph" },
} }
driver_function "cuGraphAddDependencies" { selected = 12030, variants = {
  { 10000, false, "CUgraph, const CUgraphNode *, const CUgraphNode *, size_t" },
  { 12030, "cuGraphAddDependencies_v2", "CUgraph, const CUgraphNode *, const CUgraphNode *, const CUgraphEdgeData *, size_t" },
} }
driver_function "cuGraphAddEmptyNode" { selected = 10000, variants = {
  { 10000, "cuGraphAddEmptyNode", "CUgraphNode *, CUgraph, const CUgraphNode *, size_t" },
} }
driver_function "cuGraphAddEventRecordNode" { selected = 11010, variants = {
  { 11010, "cuGraphAddEventRecordNode", "CUgraphNode *, CUgraph, const CUgraphNode *, size_t, CUevent" },
} }
driver_function "cuGraphAddEventWaitNode" { selected = 11010, variants = {
  { 11010, "cuGraphAddEventWaitNode", "CUgraphNode *, CUgraph, const CUgraphNode *, size_t, CUevent" },
} }
driver_function "cuGraphAddExternalSemaphoresSignalNode" { selected = 11020, variants = {
  { 11020, "cuGraphAddExternalSemaphoresSignalNode", "CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *" },
} }
driver_function "cuGraphAddExternalSemaphoresWaitNode" { selected = 11020, variants = {
  { 11020, "cuGraphAddExternalSemaphoresWaitNode", "CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_EXT_SEM_WAIT_NODE_PARAMS *" },
} }
driver_function "cuGraphAddHostNode" { selected = 10000, variants = {
  { 10000, "cuGraphAddHostNode", "CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_HOST_NODE_PARAMS *" },
} }
driver_function "cuGraphAddKernelNode" { selected = 12000, variants = {
  { 10000, false, "CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_KERNEL_NODE_PARAMS_v1 *" },
  { 12000, "cuGraphAddKernelNode_v2", "CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_KERNEL_NODE_PARAMS *" },
} }
driver_function "cuGraphAddMemAllocNode" { selected = 11040, variants = {
  { 11040, "cuGraphAddMemAllocNode", "CUgraphNode *, CUgraph, const CUgraphNode *, size_t, CUDA_MEM_ALLOC_NODE_PARAMS *" },
} }
driver_function "cuGraphAddMemFreeNode" { selected = 11040, variants = {
  { 11040, "cuGraphAddMemFreeNode", "CUgraphNode *, CUgraph, const CUgraphNode *, size_t, CUdeviceptr" },
} }
driver_function "cuGraphAddMemcpyNode" { selected = 10000, variants = {
  { 10000, "cuGraphAddMemcpyNode", "CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_MEMCPY3D *, CUcontext" },
} }
driver_function "cuGraphAddMemsetNode" { selected = 10000, variants = {
  { 10000, "cuGraphAddMemsetNode", "CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_MEMSET_NODE_PARAMS *, CUcontext" },
} }
driver_function "cuGraphAddNode" { selected = 12030, variants = {
  { 12020, false, "CUgraphNode *, CUgraph, const CUgraphNode *, size_t, CUgraphNodeParams *" },
  { 12030, "cuGraphAddNode_v2", "CUgraphNode *, CUgraph, const CUgraphNode *, const CUgraphEdgeData *, size_t, CUgraphNodeParams *" },
} }
driver_function "cuGraphBatchMemOpNodeGetParams" { selected = 11070, variants = {
  { 11070, "cuGraphBatchMemOpNodeGetParams", "CUgraphNode, CUDA_BATCH_MEM_OP_NODE_PARAMS *" },
} }
driver_function "cuGraphBatchMemOpNodeSetParams" { selected = 11070, variants = {
  { 11070, "cuGraphBatchMemOpNodeSetParams", "CUgraphNode, const CUDA_BATCH_MEM_OP_NODE_PARAMS *" },
} }
driver_function "cuGraphChildGraphNodeGetGraph" { selected = 10000, variants = {
  { 10000, "cuGraphChildGraphNodeGetGraph", "CUgraphNode, CUgraph *" },
} }
driver_function "cuGraphClone" { selected = 10000, variants = {
  { 10000, "cuGraphClone", "CUgraph *, CUgraph" },
} }
driver_function "cuGraphConditionalHandleCreate" { selected = 12030, variants = {
  { 12030, "cuGraphConditionalHandleCreate", "CUgraphConditionalHandle *, CUgraph, CUcontext, unsigned int, unsigned int" },
} }
driver_function "cuGraphCreate" { selected = 10000, variants = {
  { 10000, "cuGraphCreate", "CUgraph *, unsigned int" },
} }
driver_function "cuGraphDebugDotPrint" { selected = 11030, variants = {
  { 11030, "cuGraphDebugDotPrint", "CUgraph, const char *, unsigned int" },
} }
driver_function "cuGraphDestroy" { selected = 10000, variants = {
  { 10000, "cuGraphDestroy", "CUgraph" },
} }
driver_function "cuGraphDestroyNode" { selected = 10000, variants = {
  { 10000, "cuGraphDestroyNode", "CUgraphNode" },
} }
driver_function "cuGraphEventRecordNodeGetEvent" { selected = 11010, variants = {
  { 11010, "cuGraphEventRecordNodeGetEvent", "CUgraphNode, CUevent *" },
} }
driver_function "cuGraphEventRecordNodeSetEvent" { selected = 11010, variants = {
  { 11010, "cuGraphEventRecordNodeSetEvent", "CUgraphNode, CUevent" },
} }
driver_function "cuGraphEventWaitNodeGetEvent" { selected = 11010, variants = {
  { 11010, "cuGraphEventWaitNodeGetEvent", "CUgraphNode, CUevent *" },
} }
driver_function "cuGraphEventWaitNodeSetEvent" { selected = 11010, variants = {
  { 11010, "cuGraphEventWaitNodeSetEvent", "CUgraphNode, CUevent" },
} }
driver_function "cuGraphExecBatchMemOpNodeSetParams" { selected = 11070, variants = {
  { 11070, "cuGraphExecBatchMemOpNodeSetParams", "CUgraphExec, CUgraphNode, const CUDA_BATCH_MEM_OP_NODE_PARAMS *" },
} }
driver_function "cuGraphExecChildGraphNodeSetParams" { selected = 11010, variants = {
  { 11010, "cuGraphExecChildGraphNodeSetParams", "CUgraphExec, CUgraphNode, CUgraph" },
} }
driver_function "cuGraphExecDestroy" { selected = 10000, variants = {
  { 10000, "cuGraphExecDestroy", "CUgraphExec" },
} }
driver_function "cuGraphExecEventRecordNodeSetEvent" { selected = 11010, variants = {
  { 11010, "cuGraphExecEventRecordNodeSetEvent", "CUgraphExec, CUgraphNode, CUevent" },
} }
driver_function "cuGraphExecEventWaitNodeSetEvent" { selected = 11010, variants = {
  { 11010, "cuGraphExecEventWaitNodeSetEvent", "CUgraphExec, CUgraphNode, CUevent" },
} }
driver_function "cuGraphExecExternalSemaphoresSignalNodeSetParams" { selected = 11020, variants = {
  { 11020, "cuGraphExecExternalSemaphoresSignalNodeSetParams", "CUgraphExec, CUgraphNode, const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *" },
} }
driver_function "cuGraphExecExternalSemaphoresWaitNodeSetParams" { selected = 11020, variants = {
  { 11020, "cuGraphExecExternalSemaphoresWaitNodeSetParams", "CUgraphExec, CUgraphNode, const CUDA_EXT_SEM_WAIT_NODE_PARAMS *" },
} }
driver_function "cuGraphExecGetFlags" { selected = 12000, variants = {
  { 12000, "cuGraphExecGetFlags", "CUgraphExec, cuuint64_t *" },
} }
driver_function "cuGraphExecHostNodeSetParams" { selected = 10020, variants = {
  { 10020, "cuGraphExecHostNodeSetParams", "CUgraphExec, CUgraphNode, const CUDA_HOST_NODE_PARAMS *" },
} }
driver_function "cuGraphExecKernelNodeSetParams" { selected = 12000, variants = {
  { 10010, false, "CUgraphExec, CUgraphNode, const CUDA_KERNEL_NODE_PARAMS_v1 *" },
  { 12000, "cuGraphExecKernelNodeSetParams_v2", "CUgraphExec, CUgraphNode, const CUDA_KERNEL_NODE_PARAMS *" },
} }
driver_function "cuGraphExecMemcpyNodeSetParams" { selected = 10020, variants = {
  { 10020, "cuGraphExecMemcpyNodeSetParams", "CUgraphExec, CUgraphNode, const CUDA_MEMCPY3D *, CUcontext" },
} }
driver_function "cuGraphExecMemsetNodeSetParams" { selected = 10020, variants = {
  { 10020, "cuGraphExecMemsetNodeSetParams", "CUgraphExec, CUgraphNode, const CUDA_MEMSET_NODE_PARAMS *, CUcontext" },
} }
driver_function "cuGraphExecNodeSetParams" { selected = 12020, variants = {
  { 12020, "cuGraphExecNodeSetParams", "CUgraphExec, CUgraphNode, CUgraphNodeParams *" },
} }
driver_function "cuGraphExecUpdate" { selected = 12000, variants = {
  { 10020, false, "CUgraphExec, CUgraph, CUgraphNode *, CUgraphExecUpdateResult *" },
  { 12000, "cuGraphExecUpdate_v2", "CUgraphExec, CUgraph, CUgraphExecUpdateResultInfo *" },
} }
driver_function "cuGraphExternalSemaphoresSignalNodeGetParams" { selected = 11020, variants = {
  { 11020, "cuGraphExternalSemaphoresSignalNodeGetParams", "CUgraphNode, CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *" },
} }
driver_function "cuGraphExternalSemaphoresSignalNodeSetParams" { selected = 11020, variants = {
  { 11020, "cuGraphExternalSemaphoresSignalNodeSetParams", "CUgraphNode, const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *" },
} }
driver_function "cuGraphExternalSemaphoresWaitNodeGetParams" { selected = 11020, variants = {
  { 11020, "cuGraphExternalSemaphoresWaitNodeGetParams", "CUgraphNode, CUDA_EXT_SEM_WAIT_NODE_PARAMS *" },
} }
driver_function "cuGraphExternalSemaphoresWaitNodeSetParams" { selected = 11020, variants = {
  { 11020, "cuGraphExternalSemaphoresWaitNodeSetParams", "CUgraphNode, const CUDA_EXT_SEM_WAIT_NODE_PARAMS *" },
} }
driver_function "cuGraphGetEdges" { selected = 12030, variants = {
  { 10000, false, "CUgraph, CUgraphNode *, CUgraphNode *, size_t *" },
  { 12030, "cuGraphGetEdges_v2", "CUgraph, CUgraphNode *, CUgraphNode *, CUgraphEdgeData *, size_t *" },
} }
driver_function "cuGraphGetNodes" { selected = 10000, variants = {
  { 10000, "cuGraphGetNodes", "CUgraph, CUgraphNode *, size_t *" },
} }
driver_function "cuGraphGetRootNodes" { selected = 10000, variants = {
  { 10000, "cuGraphGetRootNodes", "CUgraph, CUgraphNode *, size_t *" },
} }
driver_function "cuGraphHostNodeGetParams" { selected = 10000, variants = {
  { 10000, "cuGraphHostNodeGetParams", "CUgraphNode, CUDA_HOST_NODE_PARAMS *" },
} }
driver_function "cuGraphHostNodeSetParams" { selected = 10000, variants = {
  { 10000, "cuGraphHostNodeSetParams", "CUgraphNode, const CUDA_HOST_NODE_PARAMS *" },
} }
driver_function "cuGraphInstantiateWithFlags" { selected = 11040, variants = {
  { 11040, "cuGraphInstantiateWithFlags", "CUgraphExec *, CUgraph, unsigned long long" },
} }
driver_function "cuGraphInstantiateWithParams" { selected = 12000, variants = {
  { 12000, "cuGraphInstantiateWithParams", "CUgraphExec *, CUgraph, CUDA_GRAPH_INSTANTIATE_PARAMS *" },
} }
driver_function "cuGraphKernelNodeCopyAttributes" { selected = 11000, variants = {
  { 11000, "cuGraphKernelNodeCopyAttributes", "CUgraphNode, CUgraphNode" },
} }
driver_function "cuGraphKernelNodeGetAttribute" { selected = 11000, variants = {
  { 11000, "cuGraphKernelNodeGetAttribute", "CUgraphNode, CUkernelNodeAttrID, CUkernelNodeAttrValue *" },
} }
driver_function "cuGraphKernelNodeGetParams" { selected = 12000, variants = {
  { 10000, false, "CUgraphNode, CUDA_KERNEL_NODE_PARAMS_v1 *" },
  { 12000, "cuGraphKernelNodeGetParams_v2", "CUgraphNode, CUDA_KERNEL_NODE_PARAMS *" },
} }
driver_function "cuGraphKernelNodeSetAttribute" { selected = 11000, variants = {
  { 11000, "cuGraphKernelNodeSetAttribute", "CUgraphNode, CUkernelNodeAttrID, const CUkernelNodeAttrValue *" },
} }
driver_function "cuGraphKernelNodeSetParams" { selected = 12000, variants = {
  { 10000, false, "CUgraphNode, const CUDA_KERNEL_NODE_PARAMS_v1 *" },
  { 12000, "cuGraphKernelNodeSetParams_v2", "CUgraphNode, const CUDA_KERNEL_NODE_PARAMS *" },
} }
driver_function "cuGraphLaunch" { selected = 10000, variants = {
  { 10000, "cuGraphLaunch", "CUgraphExec, CUstream" },
} }
driver_function "cuGraphMemAllocNodeGetParams" { selected = 11040, variants = {
  { 11040, "cuGraphMemAllocNodeGetParams", "CUgraphNode, CUDA_MEM_ALLOC_NODE_PARAMS *" },
} }
driver_function "cuGraphMemFreeNodeGetParams" { selected = 11040, variants = {
  { 11040, "cuGraphMemFreeNodeGetParams", "CUgraphNode, CUdeviceptr *" },
} }
driver_function "cuGraphMemcpyNodeGetParams" { selected = 10000, variants = {
  { 10000, "cuGraphMemcpyNodeGetParams", "CUgraphNode, CUDA_MEMCPY3D *" },
} }
driver_function "cuGraphMemcpyNodeSetParams" { selected = 10000, variants = {
  { 10000, "cuGraphMemcpyNodeSetParams", "CUgraphNode, const CUDA_MEMCPY3D *" },
} }
driver_function "cuGraphMemsetNodeGetParams" { selected = 10000, variants = {
  { 10000, "cuGraphMemsetNodeGetParams", "CUgraphNode, CUDA_MEMSET_NODE_PARAMS *" },
} }
driver_function "cuGraphMemsetNodeSetParams" { selected = 10000, variants = {
  { 10000, "cuGraphMemsetNodeSetParams", "CUgraphNode, const CUDA_MEMSET_NODE_PARAMS *" },
} }
driver_function "cuGraphNodeFindInClone" { selected = 10000, variants = {
  { 10000, "cuGraphNodeFindInClone", "CUgraphNode *, CUgraphNode, CUgraph" },
} }
driver_function "cuGraphNodeGetDependencies" { selected = 12030, variants = {
  { 10000, false, "CUgraphNode, CUgraphNode *, size_t *" },
  { 12030, "cuGraphNodeGetDependencies_v2", "CUgraphNode, CUgraphNode *, CUgraphEdgeData *, size_t *" },
} }
driver_function "cuGraphNodeGetDependentNodes" { selected = 12030, variants = {
  { 10000, false, "CUgraphNode, CUgraphNode *, size_t *" },
  { 12030, "cuGraphNodeGetDependentNodes_v2", "CUgraphNode, CUgraphNode *, CUgraphEdgeData *, size_t *" },
} }
driver_function "cuGraphNodeGetEnabled" { selected = 11060, variants = {
  { 11060, "cuGraphNodeGetEnabled", "CUgraphExec, CUgraphNode, unsigned int *" },
} }
driver_function "cuGraphNodeGetType" { selected = 10000, variants = {
  { 10000, "cuGraphNodeGetType", "CUgraphNode, CUgraphNodeType *" },
} }
driver_function "cuGraphNodeSetEnabled" { selected = 11060, variants = {
  { 11060, "cuGraphNodeSetEnabled", "CUgraphExec, CUgraphNode, unsigned int" },
} }
driver_function "cuGraphNodeSetParams" { selected = 12020, variants = {
  { 12020, "cuGraphNodeSetParams", "CUgraphNode, CUgraphNodeParams *" },
} }
driver_function "cuGraphReleaseUserObject" { selected = 11030, variants = {
  { 11030, "cuGraphReleaseUserObject", "CUgraph, CUuserObject, unsigned int" },
} }
driver_function "cuGraphRemoveDependencies" { selected = 12030, variants = {
  { 10000, false, "CUgraph, const CUgraphNode *, const CUgraphNode *, size_t" },
  { 12030, "cuGraphRemoveDependencies_v2", "CUgraph, const CUgraphNode *, const CUgraphNode *, const CUgraphEdgeData *, size_t" },
} }
driver_function "cuGraphRetainUserObject" { selected = 11030, variants = {
  { 11030, "cuGraphRetainUserObject", "CUgraph, CUuserObject, unsigned int, unsigned int" },
} }
driver_function "cuGraphUpload" { selected = 11010, variants = {
  { 11010, "cuGraphUpload", "CUgraphExec, CUstream" },
} }
driver_function "cuGraphicsMapResources" { selected = 3000, variants = {
  { 3000, "cuGraphicsMapResources", "unsigned int, CUgraphicsResource *, CUstream" },
} }
driver_function "cuGraphicsResourceGetMappedMipmappedArray" { selected = 5000, variants = {
  { 5000, "cuGraphicsResourceGetMappedMipmappedArray", "CUmipmappedArray *, CUgraphicsResource" },
} }
driver_function "cuGraphicsResourceGetMappedPointer" { selected = 3020, variants = {
  { 3020, "cuGraphicsResourceGetMappedPointer_v2", "CUdeviceptr *, size_t *, CUgraphicsResource" },
} }
driver_function "cuGraphicsResourceSetMapFlags" { selected = 6050, variants = {
  { 6050, "cuGraphicsResourceSetMapFlags_v2", "CUgraphicsResource, unsigned int" },
} }
driver_function "cuGraphicsSubResourceGetMappedArray" { selected = 3000, variants = {
  { 3000, "cuGraphicsSubResourceGetMappedArray", "CUarray *, CUgraphicsResource, unsigned int, unsigned int" },
} }
driver_function "cuGraphicsUnmapResources" { selected = 3000, variants = {
  { 3000, "cuGraphicsUnmapResources", "unsigned int, CUgraphicsResource *, CUstream" },
} }
driver_function "cuGraphicsUnregisterResource" { selected = 3000, variants = {
  { 3000, "cuGraphicsUnregisterResource", "CUgraphicsResource" },
} }
driver_function "cuGreenCtxCreate" { selected = 12040, variants = {
  { 12040, "cuGreenCtxCreate", "CUgreenCtx *, CUdevResourceDesc, CUdevice, unsigned int" },
} }
driver_function "cuGreenCtxDestroy" { selected = 12040, variants = {
  { 12040, "cuGreenCtxDestroy", "CUgreenCtx" },
} }
driver_function "cuGreenCtxGetDevResource" { selected = 12040, variants = {
  { 12040, "cuGreenCtxGetDevResource", "CUgreenCtx, CUdevResource *, CUdevResourceType" },
} }
driver_function "cuGreenCtxGetId" { selected = 12090, variants = {
  { 12090, "cuGreenCtxGetId", "CUgreenCtx, unsigned long long *" },
} }
driver_function "cuGreenCtxRecordEvent" { selected = 12040, variants = {
  { 12040, "cuGreenCtxRecordEvent", "CUgreenCtx, CUevent" },
} }
driver_function "cuGreenCtxStreamCreate" { selected = 12050, variants = {
  { 12050, "cuGreenCtxStreamCreate", "CUstream *, CUgreenCtx, unsigned int, int" },
} }
driver_function "cuGreenCtxWaitEvent" { selected = 12040, variants = {
  { 12040, "cuGreenCtxWaitEvent", "CUgreenCtx, CUevent" },
} }
driver_function "cuImportExternalMemory" { selected = 10000, variants = {
  { 10000, "cuImportExternalMemory", "CUexternalMemory *, const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *" },
} }
driver_function "cuImportExternalSemaphore" { selected = 10000, variants = {
  { 10000, "cuImportExternalSemaphore", "CUexternalSemaphore *, const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *" },
} }
driver_function "cuInit" { selected = 2000, variants = {
  { 2000, "cuInit", "unsigned int" },
} }
driver_function "cuIpcCloseMemHandle" { selected = 4010, variants = {
  { 4010, "cuIpcCloseMemHandle", "CUdeviceptr" },
} }
driver_function "cuIpcGetEventHandle" { selected = 4010, variants = {
  { 4010, "cuIpcGetEventHandle", "CUipcEventHandle *, CUevent" },
} }
driver_function "cuIpcGetMemHandle" { selected = 4010, variants = {
  { 4010, "cuIpcGetMemHandle", "CUipcMemHandle *, CUdeviceptr" },
} }
driver_function "cuIpcOpenEventHandle" { selected = 4010, variants = {
  { 4010, "cuIpcOpenEventHandle", "CUevent *, CUipcEventHandle" },
} }
driver_function "cuIpcOpenMemHandle" { selected = 11000, variants = {
  { 11000, "cuIpcOpenMemHandle_v2", "CUdeviceptr *, CUipcMemHandle, unsigned int" },
} }
driver_function "cuKernelGetAttribute" { selected = 12000, variants = {
  { 12000, "cuKernelGetAttribute", "int *, CUfunction_attribute, CUkernel, CUdevice" },
} }
driver_function "cuKernelGetFunction" { selected = 12000, variants = {
  { 12000, "cuKernelGetFunction", "CUfunction *, CUkernel" },
} }
driver_function "cuKernelGetLibrary" { selected = 12050, variants = {
  { 12050, "cuKernelGetLibrary", "CUlibrary *, CUkernel" },
} }
driver_function "cuKernelGetName" { selected = 12030, variants = {
  { 12030, "cuKernelGetName", "const char **, CUkernel" },
} }
driver_function "cuKernelGetParamInfo" { selected = 12040, variants = {
  { 12040, "cuKernelGetParamInfo", "CUkernel, size_t, size_t *, size_t *" },
} }
driver_function "cuKernelSetAttribute" { selected = 12000, variants = {
  { 12000, "cuKernelSetAttribute", "CUfunction_attribute, int, CUkernel, CUdevice" },
} }
driver_function "cuKernelSetCacheConfig" { selected = 12000, variants = {
  { 12000, "cuKernelSetCacheConfig", "CUkernel, CUfunc_cache, CUdevice" },
} }
driver_function "cuLaunch" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuLaunch", "CUfunction" },
} }
driver_function "cuLaunchCooperativeKernel" { selected = 9000, variants = {
  { 9000, "cuLaunchCooperativeKernel", "CUfunction, unsigned int, unsigned int, unsigned int, unsigned int, unsigned int, unsigned int, unsigned int, CUstream, void **" },
} }
driver_function "cuLaunchCooperativeKernelMultiDevice" { selected = 9000, deprecated = true, variants = {
  { 9000, "cuLaunchCooperativeKernelMultiDevice", "CUDA_LAUNCH_PARAMS *, unsigned int, unsigned int" },
} }
driver_function "cuLaunchGrid" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuLaunchGrid", "CUfunction, int, int" },
} }
driver_function "cuLaunchGridAsync" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuLaunchGridAsync", "CUfunction, int, int, CUstream" },
} }
driver_function "cuLaunchHostFunc" { selected = 10000, variants = {
  { 10000, "cuLaunchHostFunc", "CUstream, CUhostFn, void *" },
} }
driver_function "cuLaunchKernel" { selected = 4000, variants = {
  { 4000, "cuLaunchKernel", "CUfunction, unsigned int, unsigned int, unsigned int, unsigned int, unsigned int, unsigned int, unsigned int, CUstream, void **, void **" },
} }
driver_function "cuLaunchKernelEx" { selected = 11060, variants = {
  { 11060, "cuLaunchKernelEx", "const CUlaunchConfig *, CUfunction, void **, void **" },
} }
driver_function "cuLibraryEnumerateKernels" { selected = 12040, variants = {
  { 12040, "cuLibraryEnumerateKernels", "CUkernel *, unsigned int, CUlibrary" },
} }
driver_function "cuLibraryGetGlobal" { selected = 12000, variants = {
  { 12000, "cuLibraryGetGlobal", "CUdeviceptr *, size_t *, CUlibrary, const char *" },
} }
driver_function "cuLibraryGetKernel" { selected = 12000, variants = {
  { 12000, "cuLibraryGetKernel", "CUkernel *, CUlibrary, const char *" },
} }
driver_function "cuLibraryGetKernelCount" { selected = 12040, variants = {
  { 12040, "cuLibraryGetKernelCount", "unsigned int *, CUlibrary" },
} }
driver_function "cuLibraryGetManaged" { selected = 12000, variants = {
  { 12000, "cuLibraryGetManaged", "CUdeviceptr *, size_t *, CUlibrary, const char *" },
} }
driver_function "cuLibraryGetModule" { selected = 12000, variants = {
  { 12000, "cuLibraryGetModule", "CUmodule *, CUlibrary" },
} }
driver_function "cuLibraryGetUnifiedFunction" { selected = 12000, variants = {
  { 12000, "cuLibraryGetUnifiedFunction", "void **, CUlibrary, const char *" },
} }
driver_function "cuLibraryLoadData" { selected = 12000, variants = {
  { 12000, "cuLibraryLoadData", "CUlibrary *, const void *, CUjit_option *, void **, unsigned int, CUlibraryOption *, void **, unsigned int" },
} }
driver_function "cuLibraryLoadFromFile" { selected = 12000, variants = {
  { 12000, "cuLibraryLoadFromFile", "CUlibrary *, const char *, CUjit_option *, void **, unsigned int, CUlibraryOption *, void **, unsigned int" },
} }
driver_function "cuLibraryUnload" { selected = 12000, variants = {
  { 12000, "cuLibraryUnload", "CUlibrary" },
} }
driver_function "cuLinkAddData" { selected = 6050, variants = {
  { 6050, "cuLinkAddData_v2", "CUlinkState, CUjitInputType, void *, size_t, const char *, unsigned int, CUjit_option *, void **" },
} }
driver_function "cuLinkAddFile" { selected = 6050, variants = {
  { 6050, "cuLinkAddFile_v2", "CUlinkState, CUjitInputType, const char *, unsigned int, CUjit_option *, void **" },
} }
driver_function "cuLinkComplete" { selected = 5050, variants = {
  { 5050, "cuLinkComplete", "CUlinkState, void **, size_t *" },
} }
driver_function "cuLinkCreate" { selected = 6050, variants = {
  { 6050, "cuLinkCreate_v2", "unsigned int, CUjit_option *, void **, CUlinkState *" },
} }
driver_function "cuLinkDestroy" { selected = 5050, variants = {
  { 5050, "cuLinkDestroy", "CUlinkState" },
} }
driver_function "cuLogsCurrent" { selected = 12090, variants = {
  { 12090, "cuLogsCurrent", "CUlogIterator *, unsigned int" },
} }
driver_function "cuLogsDumpToFile" { selected = 12090, variants = {
  { 12090, "cuLogsDumpToFile", "CUlogIterator *, const char *, unsigned int" },
} }
driver_function "cuLogsDumpToMemory" { selected = 12090, variants = {
  { 12090, "cuLogsDumpToMemory", "CUlogIterator *, char *, size_t *, unsigned int" },
} }
driver_function "cuLogsRegisterCallback" { selected = 12090, variants = {
  { 12090, "cuLogsRegisterCallback", "CUlogsCallback, void *, CUlogsCallbackHandle *" },
} }
driver_function "cuLogsUnregisterCallback" { selected = 12090, variants = {
  { 12090, "cuLogsUnregisterCallback", "CUlogsCallbackHandle" },
} }
driver_function "cuMemAddressFree" { selected = 10020, variants = {
  { 10020, "cuMemAddressFree", "CUdeviceptr, size_t" },
} }
driver_function "cuMemAddressReserve" { selected = 10020, variants = {
  { 10020, "cuMemAddressReserve", "CUdeviceptr *, size_t, size_t, CUdeviceptr, unsigned long long" },
} }
driver_function "cuMemAdvise" { selected = 12020, variants = {
  { 8000, false, "CUdeviceptr, size_t, CUmem_advise, CUdevice" },
  { 12020, "cuMemAdvise_v2", "CUdeviceptr, size_t, CUmem_advise, CUmemLocation" },
} }
driver_function "cuMemAlloc" { selected = 3020, variants = {
  { 3020, "cuMemAlloc_v2", "CUdeviceptr *, size_t" },
} }
driver_function "cuMemAllocAsync" { selected = 11020, variants = {
  { 11020, "cuMemAllocAsync", "CUdeviceptr *, size_t, CUstream" },
} }
driver_function "cuMemAllocFromPoolAsync" { selected = 11020, variants = {
  { 11020, "cuMemAllocFromPoolAsync", "CUdeviceptr *, size_t, CUmemoryPool, CUstream" },
} }
driver_function "cuMemAllocHost" { selected = 3020, variants = {
  { 3020, "cuMemAllocHost_v2", "void **, size_t" },
} }
driver_function "cuMemAllocManaged" { selected = 6000, variants = {
  { 6000, "cuMemAllocManaged", "CUdeviceptr *, size_t, unsigned int" },
} }
driver_function "cuMemAllocPitch" { selected = 3020, variants = {
  { 3020, "cuMemAllocPitch_v2", "CUdeviceptr *, size_t *, size_t, size_t, unsigned int" },
} }
driver_function "cuMemBatchDecompressAsync" { selected = 12060, variants = {
  { 12060, "cuMemBatchDecompressAsync", "CUmemDecompressParams *, size_t, unsigned int, size_t *, CUstream" },
} }
driver_function "cuMemCreate" { selected = 10020, variants = {
  { 10020, "cuMemCreate", "CUmemGenericAllocationHandle *, size_t, const CUmemAllocationProp *, unsigned long long" },
} }
driver_function "cuMemDiscardAndPrefetchBatchAsync" { selected = 13000, variants = {
  { 13000, "cuMemDiscardAndPrefetchBatchAsync", "CUdeviceptr *, size_t *, size_t, CUmemLocation *, size_t *, size_t, unsigned long long, CUstream" },
} }
driver_function "cuMemDiscardBatchAsync" { selected = 13000, variants = {
  { 13000, "cuMemDiscardBatchAsync", "CUdeviceptr *, size_t *, size_t, unsigned long long, CUstream" },
} }
driver_function "cuMemExportToShareableHandle" { selected = 10020, variants = {
  { 10020, "cuMemExportToShareableHandle", "void *, CUmemGenericAllocationHandle, CUmemAllocationHandleType, unsigned long long" },
} }
driver_function "cuMemFree" { selected = 3020, variants = {
  { 3020, "cuMemFree_v2", "CUdeviceptr" },
} }
driver_function "cuMemFreeAsync" { selected = 11020, variants = {
  { 11020, "cuMemFreeAsync", "CUdeviceptr, CUstream" },
} }
driver_function "cuMemFreeHost" { selected = 2000, variants = {
  { 2000, "cuMemFreeHost", "void *" },
} }
driver_function "cuMemGetAccess" { selected = 10020, variants = {
  { 10020, "cuMemGetAccess", "unsigned long long *, const CUmemLocation *, CUdeviceptr" },
} }
driver_function "cuMemGetAddressRange" { selected = 3020, variants = {
  { 3020, "cuMemGetAddressRange_v2", "CUdeviceptr *, size_t *, CUdeviceptr" },
} }
driver_function "cuMemGetAllocationGranularity" { selected = 10020, variants = {
  { 10020, "cuMemGetAllocationGranularity", "size_t *, const CUmemAllocationProp *, CUmemAllocationGranularity_flags" },
} }
driver_function "cuMemGetAllocationPropertiesFromHandle" { selected = 10020, variants = {
  { 10020, "cuMemGetAllocationPropertiesFromHandle", "CUmemAllocationProp *, CUmemGenericAllocationHandle" },
} }
driver_function "cuMemGetDefaultMemPool" { selected = 13000, variants = {
  { 13000, "cuMemGetDefaultMemPool", "CUmemoryPool *, CUmemLocation *, CUmemAllocationType" },
} }
driver_function "cuMemGetHandleForAddressRange" { selected = 11070, variants = {
  { 11070, "cuMemGetHandleForAddressRange", "void *, CUdeviceptr, size_t, CUmemRangeHandleType, unsigned long long" },
} }
driver_function "cuMemGetInfo" { selected = 3020, variants = {
  { 3020, "cuMemGetInfo_v2", "size_t *, size_t *" },
} }
driver_function "cuMemGetMemPool" { selected = 13000, variants = {
  { 13000, "cuMemGetMemPool", "CUmemoryPool *, CUmemLocation *, CUmemAllocationType" },
} }
driver_function "cuMemHostAlloc" { selected = 2020, variants = {
  { 2020, "cuMemHostAlloc", "void **, size_t, unsigned int" },
} }
driver_function "cuMemHostGetDevicePointer" { selected = 3020, variants = {
  { 3020, "cuMemHostGetDevicePointer_v2", "CUdeviceptr *, void *, unsigned int" },
} }
driver_function "cuMemHostGetFlags" { selected = 2030, variants = {
  { 2030, "cuMemHostGetFlags", "unsigned int *, void *" },
} }
driver_function "cuMemHostRegister" { selected = 6050, variants = {
  { 6050, "cuMemHostRegister_v2", "void *, size_t, unsigned int" },
} }
driver_function "cuMemHostUnregister" { selected = 4000, variants = {
  { 4000, "cuMemHostUnregister", "void *" },
} }
driver_function "cuMemImportFromShareableHandle" { selected = 10020, variants = {
  { 10020, "cuMemImportFromShareableHandle", "CUmemGenericAllocationHandle *, void *, CUmemAllocationHandleType" },
} }
driver_function "cuMemMap" { selected = 10020, variants = {
  { 10020, "cuMemMap", "CUdeviceptr, size_t, size_t, CUmemGenericAllocationHandle, unsigned long long" },
} }
driver_function "cuMemMapArrayAsync" { selected = 11010, variants = {
  { 11010, "cuMemMapArrayAsync", "CUarrayMapInfo *, unsigned int, CUstream" },
} }
driver_function "cuMemPoolCreate" { selected = 11020, variants = {
  { 11020, "cuMemPoolCreate", "CUmemoryPool *, const CUmemPoolProps *" },
} }
driver_function "cuMemPoolDestroy" { selected = 11020, variants = {
  { 11020, "cuMemPoolDestroy", "CUmemoryPool" },
} }
driver_function "cuMemPoolExportPointer" { selected = 11020, variants = {
  { 11020, "cuMemPoolExportPointer", "CUmemPoolPtrExportData *, CUdeviceptr" },
} }
driver_function "cuMemPoolExportToShareableHandle" { selected = 11020, variants = {
  { 11020, "cuMemPoolExportToShareableHandle", "void *, CUmemoryPool, CUmemAllocationHandleType, unsigned long long" },
} }
driver_function "cuMemPoolGetAccess" { selected = 11020, variants = {
  { 11020, "cuMemPoolGetAccess", "CUmemAccess_flags *, CUmemoryPool, CUmemLocation *" },
} }
driver_function "cuMemPoolGetAttribute" { selected = 11020, variants = {
  { 11020, "cuMemPoolGetAttribute", "CUmemoryPool, CUmemPool_attribute, void *" },
} }
driver_function "cuMemPoolImportFromShareableHandle" { selected = 11020, variants = {
  { 11020, "cuMemPoolImportFromShareableHandle", "CUmemoryPool *, void *, CUmemAllocationHandleType, unsigned long long" },
} }
driver_function "cuMemPoolImportPointer" { selected = 11020, variants = {
  { 11020, "cuMemPoolImportPointer", "CUdeviceptr *, CUmemoryPool, CUmemPoolPtrExportData *" },
} }
driver_function "cuMemPoolSetAccess" { selected = 11020, variants = {
  { 11020, "cuMemPoolSetAccess", "CUmemoryPool, const CUmemAccessDesc *, size_t" },
} }
driver_function "cuMemPoolSetAttribute" { selected = 11020, variants = {
  { 11020, "cuMemPoolSetAttribute", "CUmemoryPool, CUmemPool_attribute, void *" },
} }
driver_function "cuMemPoolTrimTo" { selected = 11020, variants = {
  { 11020, "cuMemPoolTrimTo", "CUmemoryPool, size_t" },
} }
driver_function "cuMemPrefetchAsync" { selected = 12020, variants = {
  { 8000, false, "CUdeviceptr, size_t, CUdevice, CUstream" },
  { 12020, "cuMemPrefetchAsync_v2", "CUdeviceptr, size_t, CUmemLocation, unsigned int, CUstream" },
} }
driver_function "cuMemPrefetchBatchAsync" { selected = 13000, variants = {
  { 13000, "cuMemPrefetchBatchAsync", "CUdeviceptr *, size_t *, size_t, CUmemLocation *, size_t *, size_t, unsigned long long, CUstream" },
} }
driver_function "cuMemRangeGetAttribute" { selected = 8000, variants = {
  { 8000, "cuMemRangeGetAttribute", "void *, size_t, CUmem_range_attribute, CUdeviceptr, size_t" },
} }
driver_function "cuMemRangeGetAttributes" { selected = 8000, variants = {
  { 8000, "cuMemRangeGetAttributes", "void **, size_t *, CUmem_range_attribute *, size_t, CUdeviceptr, size_t" },
} }
driver_function "cuMemRelease" { selected = 10020, variants = {
  { 10020, "cuMemRelease", "CUmemGenericAllocationHandle" },
} }
driver_function "cuMemRetainAllocationHandle" { selected = 11000, variants = {
  { 11000, "cuMemRetainAllocationHandle", "CUmemGenericAllocationHandle *, void *" },
} }
driver_function "cuMemSetAccess" { selected = 10020, variants = {
  { 10020, "cuMemSetAccess", "CUdeviceptr, size_t, const CUmemAccessDesc *, size_t" },
} }
driver_function "cuMemSetMemPool" { selected = 13000, variants = {
  { 13000, "cuMemSetMemPool", "CUmemLocation *, CUmemAllocationType, CUmemoryPool" },
} }
driver_function "cuMemUnmap" { selected = 10020, variants = {
  { 10020, "cuMemUnmap", "CUdeviceptr, size_t" },
} }
driver_function "cuMemcpy" { selected = 4000, variants = {
  { 4000, "cuMemcpy", "CUdeviceptr, CUdeviceptr, size_t" },
} }
driver_function "cuMemcpy2D" { selected = 3020, variants = {
  { 3020, "cuMemcpy2D_v2", "const CUDA_MEMCPY2D *" },
} }
driver_function "cuMemcpy2DAsync" { selected = 3020, variants = {
  { 3020, "cuMemcpy2DAsync_v2", "const CUDA_MEMCPY2D *, CUstream" },
} }
driver_function "cuMemcpy2DUnaligned" { selected = 3020, variants = {
  { 3020, "cuMemcpy2DUnaligned_v2", "const CUDA_MEMCPY2D *" },
} }
driver_function "cuMemcpy3D" { selected = 3020, variants = {
  { 3020, "cuMemcpy3D_v2", "const CUDA_MEMCPY3D *" },
} }
driver_function "cuMemcpy3DAsync" { selected = 3020, variants = {
  { 3020, "cuMemcpy3DAsync_v2", "const CUDA_MEMCPY3D *, CUstream" },
} }
driver_function "cuMemcpy3DBatchAsync" { selected = 13000, variants = {
  { 12080, false, "size_t, CUDA_MEMCPY3D_BATCH_OP *, size_t *, unsigned long long, CUstream" },
  { 13000, "cuMemcpy3DBatchAsync_v2", "size_t, CUDA_MEMCPY3D_BATCH_OP *, unsigned long long, CUstream" },
} }
driver_function "cuMemcpy3DPeer" { selected = 4000, variants = {
  { 4000, "cuMemcpy3DPeer", "const CUDA_MEMCPY3D_PEER *" },
} }
driver_function "cuMemcpy3DPeerAsync" { selected = 4000, variants = {
  { 4000, "cuMemcpy3DPeerAsync", "const CUDA_MEMCPY3D_PEER *, CUstream" },
} }
driver_function "cuMemcpyAsync" { selected = 4000, variants = {
  { 4000, "cuMemcpyAsync", "CUdeviceptr, CUdeviceptr, size_t, CUstream" },
} }
driver_function "cuMemcpyAtoA" { selected = 3020, variants = {
  { 3020, "cuMemcpyAtoA_v2", "CUarray, size_t, CUarray, size_t, size_t" },
} }
driver_function "cuMemcpyAtoD" { selected = 3020, variants = {
  { 3020, "cuMemcpyAtoD_v2", "CUdeviceptr, CUarray, size_t, size_t" },
} }
driver_function "cuMemcpyAtoH" { selected = 3020, variants = {
  { 3020, "cuMemcpyAtoH_v2", "void *, CUarray, size_t, size_t" },
} }
driver_function "cuMemcpyAtoHAsync" { selected = 3020, variants = {
  { 3020, "cuMemcpyAtoHAsync_v2", "void *, CUarray, size_t, size_t, CUstream" },
} }
driver_function "cuMemcpyBatchAsync" { selected = 13000, variants = {
  { 12080, false, "CUdeviceptr *, CUdeviceptr *, size_t *, size_t, CUmemcpyAttributes *, size_t *, size_t, size_t *, CUstream" },
  { 13000, "cuMemcpyBatchAsync_v2", "CUdeviceptr *, CUdeviceptr *, size_t *, size_t, CUmemcpyAttributes *, size_t *, size_t, CUstream" },
} }
driver_function "cuMemcpyDtoA" { selected = 3020, variants = {
  { 3020, "cuMemcpyDtoA_v2", "CUarray, size_t, CUdeviceptr, size_t" },
} }
driver_function "cuMemcpyDtoD" { selected = 3020, variants = {
  { 3020, "cuMemcpyDtoD_v2", "CUdeviceptr, CUdeviceptr, size_t" },
} }
driver_function "cuMemcpyDtoDAsync" { selected = 3020, variants = {
  { 3020, "cuMemcpyDtoDAsync_v2", "CUdeviceptr, CUdeviceptr, size_t, CUstream" },
} }
driver_function "cuMemcpyDtoH" { selected = 3020, variants = {
  { 3020, "cuMemcpyDtoH_v2", "void *, CUdeviceptr, size_t" },
} }
driver_function "cuMemcpyDtoHAsync" { selected = 3020, variants = {
  { 3020, "cuMemcpyDtoHAsync_v2", "void *, CUdeviceptr, size_t, CUstream" },
} }
driver_function "cuMemcpyHtoA" { selected = 3020, variants = {
  { 3020, "cuMemcpyHtoA_v2", "CUarray, size_t, const void *, size_t" },
} }
driver_function "cuMemcpyHtoAAsync" { selected = 3020, variants = {
  { 3020, "cuMemcpyHtoAAsync_v2", "CUarray, size_t, const void *, size_t, CUstream" },
} }
driver_function "cuMemcpyHtoD" { selected = 3020, variants = {
  { 3020, "cuMemcpyHtoD_v2", "CUdeviceptr, const void *, size_t" },
} }
driver_function "cuMemcpyHtoDAsync" { selected = 3020, variants = {
  { 3020, "cuMemcpyHtoDAsync_v2", "CUdeviceptr, const void *, size_t, CUstream" },
} }
driver_function "cuMemcpyPeer" { selected = 4000, variants = {
  { 4000, "cuMemcpyPeer", "CUdeviceptr, CUcontext, CUdeviceptr, CUcontext, size_t" },
} }
driver_function "cuMemcpyPeerAsync" { selected = 4000, variants = {
  { 4000, "cuMemcpyPeerAsync", "CUdeviceptr, CUcontext, CUdeviceptr, CUcontext, size_t, CUstream" },
} }
driver_function "cuMemsetD16" { selected = 3020, variants = {
  { 3020, "cuMemsetD16_v2", "CUdeviceptr, unsigned short, size_t" },
} }
driver_function "cuMemsetD16Async" { selected = 3020, variants = {
  { 3020, "cuMemsetD16Async", "CUdeviceptr, unsigned short, size_t, CUstream" },
} }
driver_function "cuMemsetD2D16" { selected = 3020, variants = {
  { 3020, "cuMemsetD2D16_v2", "CUdeviceptr, size_t, unsigned short, size_t, size_t" },
} }
driver_function "cuMemsetD2D16Async" { selected = 3020, variants = {
  { 3020, "cuMemsetD2D16Async", "CUdeviceptr, size_t, unsigned short, size_t, size_t, CUstream" },
} }
driver_function "cuMemsetD2D32" { selected = 3020, variants = {
  { 3020, "cuMemsetD2D32_v2", "CUdeviceptr, size_t, unsigned int, size_t, size_t" },
} }
driver_function "cuMemsetD2D32Async" { selected = 3020, variants = {
  { 3020, "cuMemsetD2D32Async", "CUdeviceptr, size_t, unsigned int, size_t, size_t, CUstream" },
} }
driver_function "cuMemsetD2D8" { selected = 3020, variants = {
  { 3020, "cuMemsetD2D8_v2", "CUdeviceptr, size_t, unsigned char, size_t, size_t" },
} }
driver_function "cuMemsetD2D8Async" { selected = 3020, variants = {
  { 3020, "cuMemsetD2D8Async", "CUdeviceptr, size_t, unsigned char, size_t, size_t, CUstream" },
} }
driver_function "cuMemsetD32" { selected = 3020, variants = {
  { 3020, "cuMemsetD32_v2", "CUdeviceptr, unsigned int, size_t" },
} }
driver_function "cuMemsetD32Async" { selected = 3020, variants = {
  { 3020, "cuMemsetD32Async", "CUdeviceptr, unsigned int, size_t, CUstream" },
} }
driver_function "cuMemsetD8" { selected = 3020, variants = {
  { 3020, "cuMemsetD8_v2", "CUdeviceptr, unsigned char, size_t" },
} }
driver_function "cuMemsetD8Async" { selected = 3020, variants = {
  { 3020, "cuMemsetD8Async", "CUdeviceptr, unsigned char, size_t, CUstream" },
} }
driver_function "cuMipmappedArrayCreate" { selected = 5000, variants = {
  { 5000, "cuMipmappedArrayCreate", "CUmipmappedArray *, const CUDA_ARRAY3D_DESCRIPTOR *, unsigned int" },
} }
driver_function "cuMipmappedArrayDestroy" { selected = 5000, variants = {
  { 5000, "cuMipmappedArrayDestroy", "CUmipmappedArray" },
} }
driver_function "cuMipmappedArrayGetLevel" { selected = 5000, variants = {
  { 5000, "cuMipmappedArrayGetLevel", "CUarray *, CUmipmappedArray, unsigned int" },
} }
driver_function "cuMipmappedArrayGetMemoryRequirements" { selected = 11060, variants = {
  { 11060, "cuMipmappedArrayGetMemoryRequirements", "CUDA_ARRAY_MEMORY_REQUIREMENTS *, CUmipmappedArray, CUdevice" },
} }
driver_function "cuMipmappedArrayGetSparseProperties" { selected = 11010, variants = {
  { 11010, "cuMipmappedArrayGetSparseProperties", "CUDA_ARRAY_SPARSE_PROPERTIES *, CUmipmappedArray" },
} }
driver_function "cuModuleEnumerateFunctions" { selected = 12040, variants = {
  { 12040, "cuModuleEnumerateFunctions", "CUfunction *, unsigned int, CUmodule" },
} }
driver_function "cuModuleGetFunction" { selected = 2000, variants = {
  { 2000, "cuModuleGetFunction", "CUfunction *, CUmodule, const char *" },
} }
driver_function "cuModuleGetFunctionCount" { selected = 12040, variants = {
  { 12040, "cuModuleGetFunctionCount", "unsigned int *, CUmodule" },
} }
driver_function "cuModuleGetGlobal" { selected = 3020, variants = {
  { 3020, "cuModuleGetGlobal_v2", "CUdeviceptr *, size_t *, CUmodule, const char *" },
} }
driver_function "cuModuleGetLoadingMode" { selected = 11070, variants = {
  { 11070, "cuModuleGetLoadingMode", "CUmoduleLoadingMode *" },
} }
driver_function "cuModuleGetSurfRef" { selected = 3000, deprecated = true, variants = {
  { 3000, "cuModuleGetSurfRef", "CUsurfref *, CUmodule, const char *" },
} }
driver_function "cuModuleGetTexRef" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuModuleGetTexRef", "CUtexref *, CUmodule, const char *" },
} }
driver_function "cuModuleLoad" { selected = 2000, variants = {
  { 2000, "cuModuleLoad", "CUmodule *, const char *" },
} }
driver_function "cuModuleLoadData" { selected = 2000, variants = {
  { 2000, "cuModuleLoadData", "CUmodule *, const void *" },
} }
driver_function "cuModuleLoadDataEx" { selected = 2010, variants = {
  { 2010, "cuModuleLoadDataEx", "CUmodule *, const void *, unsigned int, CUjit_option *, void **" },
} }
driver_function "cuModuleLoadFatBinary" { selected = 2000, variants = {
  { 2000, "cuModuleLoadFatBinary", "CUmodule *, const void *" },
} }
driver_function "cuModuleUnload" { selected = 2000, variants = {
  { 2000, "cuModuleUnload", "CUmodule" },
} }
driver_function "cuMulticastAddDevice" { selected = 12010, variants = {
  { 12010, "cuMulticastAddDevice", "CUmemGenericAllocationHandle, CUdevice" },
} }
driver_function "cuMulticastBindAddr" { selected = 12010, variants = {
  { 12010, "cuMulticastBindAddr", "CUmemGenericAllocationHandle, size_t, CUdeviceptr, size_t, unsigned long long" },
} }
driver_function "cuMulticastBindMem" { selected = 12010, variants = {
  { 12010, "cuMulticastBindMem", "CUmemGenericAllocationHandle, size_t, CUmemGenericAllocationHandle, size_t, size_t, unsigned long long" },
} }
driver_function "cuMulticastCreate" { selected = 12010, variants = {
  { 12010, "cuMulticastCreate", "CUmemGenericAllocationHandle *, const CUmulticastObjectProp *" },
} }
driver_function "cuMulticastGetGranularity" { selected = 12010, variants = {
  { 12010, "cuMulticastGetGranularity", "size_t *, const CUmulticastObjectProp *, CUmulticastGranularity_flags" },
} }
driver_function "cuMulticastUnbind" { selected = 12010, variants = {
  { 12010, "cuMulticastUnbind", "CUmemGenericAllocationHandle, CUdevice, size_t, size_t" },
} }
driver_function "cuOccupancyAvailableDynamicSMemPerBlock" { selected = 10020, variants = {
  { 10020, "cuOccupancyAvailableDynamicSMemPerBlock", "size_t *, CUfunction, int, int" },
} }
driver_function "cuOccupancyMaxActiveBlocksPerMultiprocessor" { selected = 6050, variants = {
  { 6050, "cuOccupancyMaxActiveBlocksPerMultiprocessor", "int *, CUfunction, int, size_t" },
} }
driver_function "cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags" { selected = 7000, variants = {
  { 7000, "cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", "int *, CUfunction, int, size_t, unsigned int" },
} }
driver_function "cuOccupancyMaxActiveClusters" { selected = 11070, variants = {
  { 11070, "cuOccupancyMaxActiveClusters", "int *, CUfunction, const CUlaunchConfig *" },
} }
driver_function "cuOccupancyMaxPotentialBlockSize" { selected = 6050, variants = {
  { 6050, "cuOccupancyMaxPotentialBlockSize", "int *, int *, CUfunction, CUoccupancyB2DSize, size_t, int" },
} }
driver_function "cuOccupancyMaxPotentialBlockSizeWithFlags" { selected = 7000, variants = {
  { 7000, "cuOccupancyMaxPotentialBlockSizeWithFlags", "int *, int *, CUfunction, CUoccupancyB2DSize, size_t, int, unsigned int" },
} }
driver_function "cuOccupancyMaxPotentialClusterSize" { selected = 11070, variants = {
  { 11070, "cuOccupancyMaxPotentialClusterSize", "int *, CUfunction, const CUlaunchConfig *" },
} }
driver_function "cuParamSetSize" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuParamSetSize", "CUfunction, unsigned int" },
} }
driver_function "cuParamSetTexRef" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuParamSetTexRef", "CUfunction, int, CUtexref" },
} }
driver_function "cuParamSetf" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuParamSetf", "CUfunction, int, float" },
} }
driver_function "cuParamSeti" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuParamSeti", "CUfunction, int, unsigned int" },
} }
driver_function "cuParamSetv" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuParamSetv", "CUfunction, int, void *, unsigned int" },
} }
driver_function "cuPointerGetAttribute" { selected = 4000, variants = {
  { 4000, "cuPointerGetAttribute", "void *, CUpointer_attribute, CUdeviceptr" },
} }
driver_function "cuPointerGetAttributes" { selected = 7000, variants = {
  { 7000, "cuPointerGetAttributes", "unsigned int, CUpointer_attribute *, void **, CUdeviceptr" },
} }
driver_function "cuPointerSetAttribute" { selected = 6000, variants = {
  { 6000, "cuPointerSetAttribute", "const void *, CUpointer_attribute, CUdeviceptr" },
} }
driver_function "cuSignalExternalSemaphoresAsync" { selected = 10000, variants = {
  { 10000, "cuSignalExternalSemaphoresAsync", "const CUexternalSemaphore *, const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS *, unsigned int, CUstream" },
} }
driver_function "cuStreamAddCallback" { selected = 5000, variants = {
  { 5000, "cuStreamAddCallback", "CUstream, CUstreamCallback, void *, unsigned int" },
} }
driver_function "cuStreamAttachMemAsync" { selected = 6000, variants = {
  { 6000, "cuStreamAttachMemAsync", "CUstream, CUdeviceptr, size_t, unsigned int" },
} }
driver_function "cuStreamBatchMemOp" { selected = 11070, variants = {
  { 8000, false, "CUstream, unsigned int, CUstreamBatchMemOpParams *, unsigned int" },
  { 11070, "cuStreamBatchMemOp_v2", "CUstream, unsigned int, CUstreamBatchMemOpParams *, unsigned int" },
} }
driver_function "cuStreamBeginCapture" { selected = 10010, variants = {
  { 10010, "cuStreamBeginCapture_v2", "CUstream, CUstreamCaptureMode" },
} }
driver_function "cuStreamBeginCaptureToGraph" { selected = 12030, variants = {
  { 12030, "cuStreamBeginCaptureToGraph", "CUstream, CUgraph, const CUgraphNode *, const CUgraphEdgeData *, size_t, CUstreamCaptureMode" },
} }
driver_function "cuStreamCopyAttributes" { selected = 11000, variants = {
  { 11000, "cuStreamCopyAttributes", "CUstream, CUstream" },
} }
driver_function "cuStreamCreate" { selected = 2000, variants = {
  { 2000, "cuStreamCreate", "CUstream *, unsigned int" },
} }
driver_function "cuStreamCreateWithPriority" { selected = 5050, variants = {
  { 5050, "cuStreamCreateWithPriority", "CUstream *, unsigned int, int" },
} }
driver_function "cuStreamDestroy" { selected = 4000, variants = {
  { 4000, "cuStreamDestroy_v2", "CUstream" },
} }
driver_function "cuStreamEndCapture" { selected = 10000, variants = {
  { 10000, "cuStreamEndCapture", "CUstream, CUgraph *" },
} }
driver_function "cuStreamGetAttribute" { selected = 11000, variants = {
  { 11000, "cuStreamGetAttribute", "CUstream, CUstreamAttrID, CUstreamAttrValue *" },
} }
driver_function "cuStreamGetCaptureInfo" { selected = 12030, variants = {
  { 10010, false, "CUstream, CUstreamCaptureStatus *, cuuint64_t *" },
  { 11030, false, "CUstream, CUstreamCaptureStatus *, cuuint64_t *, CUgraph *, const CUgraphNode **, size_t *" },
  { 12030, "cuStreamGetCaptureInfo_v3", "CUstream, CUstreamCaptureStatus *, cuuint64_t *, CUgraph *, const CUgraphNode **, const CUgraphEdgeData **, size_t *" },
} }
driver_function "cuStreamGetCtx" { selected = 9020, variants = {
  { 9020, "cuStreamGetCtx", "CUstream, CUcontext *" },
  { 12050, "cuStreamGetCtx_v2", "CUstream, CUcontext *, CUgreenCtx *" },
} }
driver_function "cuStreamGetDevice" { selected = 12080, variants = {
  { 12080, "cuStreamGetDevice", "CUstream, CUdevice *" },
} }
driver_function "cuStreamGetFlags" { selected = 5050, variants = {
  { 5050, "cuStreamGetFlags", "CUstream, unsigned int *" },
} }
driver_function "cuStreamGetGreenCtx" { selected = 12040, variants = {
  { 12040, "cuStreamGetGreenCtx", "CUstream, CUgreenCtx *" },
} }
driver_function "cuStreamGetId" { selected = 12000, variants = {
  { 12000, "cuStreamGetId", "CUstream, unsigned long long *" },
} }
driver_function "cuStreamGetPriority" { selected = 5050, variants = {
  { 5050, "cuStreamGetPriority", "CUstream, int *" },
} }
driver_function "cuStreamIsCapturing" { selected = 10000, variants = {
  { 10000, "cuStreamIsCapturing", "CUstream, CUstreamCaptureStatus *" },
} }
driver_function "cuStreamQuery" { selected = 2000, variants = {
  { 2000, "cuStreamQuery", "CUstream" },
} }
driver_function "cuStreamSetAttribute" { selected = 11000, variants = {
  { 11000, "cuStreamSetAttribute", "CUstream, CUstreamAttrID, const CUstreamAttrValue *" },
} }
driver_function "cuStreamSynchronize" { selected = 2000, variants = {
  { 2000, "cuStreamSynchronize", "CUstream" },
} }
driver_function "cuStreamUpdateCaptureDependencies" { selected = 12030, variants = {
  { 11030, false, "CUstream, CUgraphNode *, size_t, unsigned int" },
  { 12030, "cuStreamUpdateCaptureDependencies_v2", "CUstream, CUgraphNode *, const CUgraphEdgeData *, size_t, unsigned int" },
} }
driver_function "cuStreamWaitEvent" { selected = 3020, variants = {
  { 3020, "cuStreamWaitEvent", "CUstream, CUevent, unsigned int" },
} }
driver_function "cuStreamWaitValue32" { selected = 11070, variants = {
  { 8000, false, "CUstream, CUdeviceptr, cuuint32_t, unsigned int" },
  { 11070, "cuStreamWaitValue32_v2", "CUstream, CUdeviceptr, cuuint32_t, unsigned int" },
} }
driver_function "cuStreamWaitValue64" { selected = 11070, variants = {
  { 9000, false, "CUstream, CUdeviceptr, cuuint64_t, unsigned int" },
  { 11070, "cuStreamWaitValue64_v2", "CUstream, CUdeviceptr, cuuint64_t, unsigned int" },
} }
driver_function "cuStreamWriteValue32" { selected = 11070, variants = {
  { 8000, false, "CUstream, CUdeviceptr, cuuint32_t, unsigned int" },
  { 11070, "cuStreamWriteValue32_v2", "CUstream, CUdeviceptr, cuuint32_t, unsigned int" },
} }
driver_function "cuStreamWriteValue64" { selected = 11070, variants = {
  { 9000, false, "CUstream, CUdeviceptr, cuuint64_t, unsigned int" },
  { 11070, "cuStreamWriteValue64_v2", "CUstream, CUdeviceptr, cuuint64_t, unsigned int" },
} }
driver_function "cuSurfObjectCreate" { selected = 5000, variants = {
  { 5000, "cuSurfObjectCreate", "CUsurfObject *, const CUDA_RESOURCE_DESC *" },
} }
driver_function "cuSurfObjectDestroy" { selected = 5000, variants = {
  { 5000, "cuSurfObjectDestroy", "CUsurfObject" },
} }
driver_function "cuSurfObjectGetResourceDesc" { selected = 5000, variants = {
  { 5000, "cuSurfObjectGetResourceDesc", "CUDA_RESOURCE_DESC *, CUsurfObject" },
} }
driver_function "cuSurfRefGetArray" { selected = 3000, deprecated = true, variants = {
  { 3000, "cuSurfRefGetArray", "CUarray *, CUsurfref" },
} }
driver_function "cuSurfRefSetArray" { selected = 3000, deprecated = true, variants = {
  { 3000, "cuSurfRefSetArray", "CUsurfref, CUarray, unsigned int" },
} }
driver_function "cuTensorMapEncodeIm2col" { selected = 12000, variants = {
  { 12000, "cuTensorMapEncodeIm2col", "CUtensorMap *, CUtensorMapDataType, cuuint32_t, void *, const cuuint64_t *, const cuuint64_t *, const int *, const int *, cuuint32_t, cuuint32_t, const cuuint32_t *, CUtensorMapInterleave, CUtensorMapSwizzle, CUtensorMapL2promotion, CUtensorMapFloatOOBfill" },
} }
driver_function "cuTensorMapEncodeIm2colWide" { selected = 12080, variants = {
  { 12080, "cuTensorMapEncodeIm2colWide", "CUtensorMap *, CUtensorMapDataType, cuuint32_t, void *, const cuuint64_t *, const cuuint64_t *, int, int, cuuint32_t, cuuint32_t, const cuuint32_t *, CUtensorMapInterleave, CUtensorMapIm2ColWideMode, CUtensorMapSwizzle, CUtensorMapL2promotion, CUtensorMapFloatOOBfill" },
} }
driver_function "cuTensorMapEncodeTiled" { selected = 12000, variants = {
  { 12000, "cuTensorMapEncodeTiled", "CUtensorMap *, CUtensorMapDataType, cuuint32_t, void *, const cuuint64_t *, const cuuint64_t *, const cuuint32_t *, const cuuint32_t *, CUtensorMapInterleave, CUtensorMapSwizzle, CUtensorMapL2promotion, CUtensorMapFloatOOBfill" },
} }
driver_function "cuTensorMapReplaceAddress" { selected = 12000, variants = {
  { 12000, "cuTensorMapReplaceAddress", "CUtensorMap *, void *" },
} }
driver_function "cuTexObjectCreate" { selected = 5000, variants = {
  { 5000, "cuTexObjectCreate", "CUtexObject *, const CUDA_RESOURCE_DESC *, const CUDA_TEXTURE_DESC *, const CUDA_RESOURCE_VIEW_DESC *" },
} }
driver_function "cuTexObjectDestroy" { selected = 5000, variants = {
  { 5000, "cuTexObjectDestroy", "CUtexObject" },
} }
driver_function "cuTexObjectGetResourceDesc" { selected = 5000, variants = {
  { 5000, "cuTexObjectGetResourceDesc", "CUDA_RESOURCE_DESC *, CUtexObject" },
} }
driver_function "cuTexObjectGetResourceViewDesc" { selected = 5000, variants = {
  { 5000, "cuTexObjectGetResourceViewDesc", "CUDA_RESOURCE_VIEW_DESC *, CUtexObject" },
} }
driver_function "cuTexObjectGetTextureDesc" { selected = 5000, variants = {
  { 5000, "cuTexObjectGetTextureDesc", "CUDA_TEXTURE_DESC *, CUtexObject" },
} }
driver_function "cuTexRefCreate" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuTexRefCreate", "CUtexref *" },
} }
driver_function "cuTexRefDestroy" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuTexRefDestroy", "CUtexref" },
} }
driver_function "cuTexRefGetAddress" { selected = 3020, deprecated = true, variants = {
  { 3020, "cuTexRefGetAddress_v2", "CUdeviceptr *, CUtexref" },
} }
driver_function "cuTexRefGetAddressMode" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuTexRefGetAddressMode", "CUaddress_mode *, CUtexref, int" },
} }
driver_function "cuTexRefGetArray" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuTexRefGetArray", "CUarray *, CUtexref" },
} }
driver_function "cuTexRefGetBorderColor" { selected = 8000, deprecated = true, variants = {
  { 8000, "cuTexRefGetBorderColor", "float *, CUtexref" },
} }
driver_function "cuTexRefGetFilterMode" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuTexRefGetFilterMode", "CUfilter_mode *, CUtexref" },
} }
driver_function "cuTexRefGetFlags" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuTexRefGetFlags", "unsigned int *, CUtexref" },
} }
driver_function "cuTexRefGetFormat" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuTexRefGetFormat", "CUarray_format *, int *, CUtexref" },
} }
driver_function "cuTexRefGetMaxAnisotropy" { selected = 5000, deprecated = true, variants = {
  { 5000, "cuTexRefGetMaxAnisotropy", "int *, CUtexref" },
} }
driver_function "cuTexRefGetMipmapFilterMode" { selected = 5000, deprecated = true, variants = {
  { 5000, "cuTexRefGetMipmapFilterMode", "CUfilter_mode *, CUtexref" },
} }
driver_function "cuTexRefGetMipmapLevelBias" { selected = 5000, deprecated = true, variants = {
  { 5000, "cuTexRefGetMipmapLevelBias", "float *, CUtexref" },
} }
driver_function "cuTexRefGetMipmapLevelClamp" { selected = 5000, deprecated = true, variants = {
  { 5000, "cuTexRefGetMipmapLevelClamp", "float *, float *, CUtexref" },
} }
driver_function "cuTexRefGetMipmappedArray" { selected = 5000, deprecated = true, variants = {
  { 5000, "cuTexRefGetMipmappedArray", "CUmipmappedArray *, CUtexref" },
} }
driver_function "cuTexRefSetAddress" { selected = 3020, deprecated = true, variants = {
  { 3020, "cuTexRefSetAddress_v2", "size_t *, CUtexref, CUdeviceptr, size_t" },
} }
driver_function "cuTexRefSetAddress2D" { selected = 4010, deprecated = true, variants = {
  { 4010, "cuTexRefSetAddress2D_v3", "CUtexref, const CUDA_ARRAY_DESCRIPTOR *, CUdeviceptr, size_t" },
} }
driver_function "cuTexRefSetAddressMode" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuTexRefSetAddressMode", "CUtexref, int, CUaddress_mode" },
} }
driver_function "cuTexRefSetArray" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuTexRefSetArray", "CUtexref, CUarray, unsigned int" },
} }
driver_function "cuTexRefSetBorderColor" { selected = 8000, deprecated = true, variants = {
  { 8000, "cuTexRefSetBorderColor", "CUtexref, float *" },
} }
driver_function "cuTexRefSetFilterMode" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuTexRefSetFilterMode", "CUtexref, CUfilter_mode" },
} }
driver_function "cuTexRefSetFlags" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuTexRefSetFlags", "CUtexref, unsigned int" },
} }
driver_function "cuTexRefSetFormat" { selected = 2000, deprecated = true, variants = {
  { 2000, "cuTexRefSetFormat", "CUtexref, CUarray_format, int" },
} }
driver_function "cuTexRefSetMaxAnisotropy" { selected = 5000, deprecated = true, variants = {
  { 5000, "cuTexRefSetMaxAnisotropy", "CUtexref, unsigned int" },
} }
driver_function "cuTexRefSetMipmapFilterMode" { selected = 5000, deprecated = true, variants = {
  { 5000, "cuTexRefSetMipmapFilterMode", "CUtexref, CUfilter_mode" },
} }
driver_function "cuTexRefSetMipmapLevelBias" { selected = 5000, deprecated = true, variants = {
  { 5000, "cuTexRefSetMipmapLevelBias", "CUtexref, float" },
} }
driver_function "cuTexRefSetMipmapLevelClamp" { selected = 5000, deprecated = true, variants = {
  { 5000, "cuTexRefSetMipmapLevelClamp", "CUtexref, float, float" },
} }
driver_function "cuTexRefSetMipmappedArray" { selected = 5000, deprecated = true, variants = {
  { 5000, "cuTexRefSetMipmappedArray", "CUtexref, CUmipmappedArray, unsigned int" },
} }
driver_function "cuThreadExchangeStreamCaptureMode" { selected = 10010, variants = {
  { 10010, "cuThreadExchangeStreamCaptureMode", "CUstreamCaptureMode *" },
} }
driver_function "cuUserObjectCreate" { selected = 11030, variants = {
  { 11030, "cuUserObjectCreate", "CUuserObject *, void *, CUhostFn, unsigned int, unsigned int" },
} }
driver_function "cuUserObjectRelease" { selected = 11030, variants = {
  { 11030, "cuUserObjectRelease", "CUuserObject, unsigned int" },
} }
driver_function "cuUserObjectRetain" { selected = 11030, variants = {
  { 11030, "cuUserObjectRetain", "CUuserObject, unsigned int" },
} }
driver_function "cuWaitExternalSemaphoresAsync" { selected = 10000, variants = {
  { 10000, "cuWaitExternalSemaphoresAsync", "const CUexternalSemaphore *, const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *, unsigned int, CUstream" },
} }
