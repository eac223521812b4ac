part { doc = "The queue of work that the driver's own thread hands over." }

body "cuh_deferred_initialize" { returns = "CUresult", bookkeeping = true }
body "cuh_deferred_retry" { bookkeeping = true }
body "cuh_deferred_drain" { bookkeeping = true }
