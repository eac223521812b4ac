api "nccl" {
  header = "nccl.h",
  files = { "libnccl.so.2" },
  status = "ncclResult_t",
  success = "ncclSuccess",
  statuses = {
    ncclSystemError = "CUDA_ERROR_OPERATING_SYSTEM",
    ncclInvalidArgument = "CUDA_ERROR_INVALID_VALUE",
    ncclInvalidUsage = "CUDA_ERROR_ILLEGAL_STATE",
    ncclInProgress = "CUDA_ERROR_NOT_READY",
  },
  status_name = "ncclGetErrorString",
}

resource "NCCL communicator" {
  api = "nccl",
  type = "ncclComm_t",
  source = "toolkit 13.0 on driver 580",
  lives_in_context = true,
  made_by = {
    {
      "ncclCommInitRank(out, ranks, id, rank)",
      samples = { ranks = "1", id = "ncclGetUniqueId(&id)" },
    },
  },
  ended_by = {
    {
      "ncclCommDestroy(it)",
      needs_context = false,
      wants_context = true,
      breaks_capture = true,
      running_work = "waits",
    },
    {
      "ncclCommAbort(it)",
      waits_for_graphs = true,
      needs_context = false,
      wants_context = true,
      breaks_capture = true,
      running_work = "waits",
    },
  },
}

handle "NcclCommHandle" {
  doc = "One rank of an NCCL communicator.",
  raw = "ncclComm_t",
}

factory "create_nccl_comm" {
  doc = "Joins the communicator that the ncclUniqueId at `id` names, and waits for all of its ranks. It lives in the primary context of the given context's device. Its last release waits for its work, and can wait for the other ranks, which must not use the communicator afterwards.",
  returns = "NcclCommHandle",
  params = { "ContextHandle h_context", "int ranks", "const ncclUniqueId *id", "int rank" },
  context = "primary",
  create = {
    "cuh_primary_context_of(h_context, &primary)",
    "ncclCommInitRank(out, ranks, *id, rank)",
  },
  -- Of several ranks in one process, only the last destroy waits by itself.
  release = { "cuh_wait_for_device()", "ncclCommDestroy(raw)" },
}

status "abort_nccl_comm" {
  doc = "Ends a communicator at once and abandons its work, as is needed when another rank has failed. While a graph has its work, the end finishes later, on a thread of its own.",
  params = { "NcclCommHandle h_comm" },
  call = "ncclCommAbort(h_comm)",
  ends = "h_comm",
}

ref "nccl_comm_ref" {
  doc = "Borrows an NCCL communicator.",
  returns = "NcclCommHandle",
  params = { "ncclComm_t comm" },
}
