-- Names that the layer has gained since a release, and that a spec for that release was free to use.
local list = require("util.list")
local text = require("util.text")

local newer_names = {
  --- New in 0.2.0, so only format 1 may have them: in C after the prefix, and in C++ and Cython.
  prefixed = list.set(text.words([[identity use_count track track_handles visit_live_handles
    print_live_handles LiveHandle]])),
  bare = list.set(text.words("Error StickyError Handle Owner Weak check adopted")),

  --- New since 0.2.0, so any spec may have them.
  latest_prefixed = list.set(text.words([[
    Capture CleanupStep ExitSlot Frees Mark Outcome Owners Sequel Sharer Site Timeline
    TimelineQueue Timelines Watcher box_is_registered_context box_visit_kept box_watch
    box_watchers capture_describe capture_find capture_find_id cleanup_attempt
    cleanup_attempt_free place_of_free stream_of_free
    cleanup_thread_start_when_needed cleanup_thread_stop context_find_box
    context_of_registered_stream deallocation_stream_place_before deferred_collect
    deferred_collect_after_keeping deferred_collect_before_allocating deferred_drain_some
    deferred_is_pending deferred_is_pending_for_any_thread deferred_listener deferred_make_room
    deferred_note_postponed deferred_release_context deferred_retry_without_waiting
    ending_is_moot_after ending_limit ending_limits ending_restore_limits ending_run
    ending_run_again ending_thread ending_work_may_need_host imports_attempt os_duplicate
    os_is_exiting os_start_thread outcome_is_postponed pool_mark_free pool_obstacle postponed_add
    postponed_await_settling postponed_count postponed_free_leaks postponed_note_settled
    postponed_retry postponed_settled_count postponed_total postponed_untie postponed_visit
    primary_caches_expire registry_has report_is_fatal sharer_forget sharer_join sharer_leave
    signal_wait_at_most spares_free_shared spares_leave thread_is_alive thread_is_current
    thread_number thread_number_if_any timeline_at timeline_end_if_empty timeline_mark
    timeline_move timeline_retire_event timelines timelines_await timelines_collect timelines_exist
    timelines_leave timelines_visit Api ApiFunction ApiStatus Lease LeaseKind Leased AllLeased
    Workplace all_leased api_find_maker api_load api_load_once api_report api_report_no_maker
    api_result apis lease_begin lease_end leased_make leases_destroy_all_spares leases_leave
    os_open_library Deleter api_choose api_context cleanup_thread_start deferred_before_reset
    deleter_run leases_destroy_spares owners_keep external_memory_import
    external_semaphore_import side_stream_for user_object_count]])),
  latest_bare = list.set({ "make_opaque" }),
}

--- The spec's names that are ours too. A type with a role is the very one that the runtime means.
---@param symbols Declaration[] Its functions and types.
---@return string[]
function newer_names.taken_by(symbols)
  return list.filter_map(symbols, function(declaration)
    local name = declaration.name
    local is_ours = newer_names.prefixed[name]
      or newer_names.bare[name]
      or newer_names.latest_prefixed[name]
      or newer_names.latest_bare[name]
    return is_ours and not declaration.settings.role and name or nil
  end)
end

--- How generated code calls one of the runtime's names, which the spec may have taken.
---@param model Model
---@param name string
---@return string
function newer_names.of_runtime(model, name)
  return model.prefix .. name .. (model.yielded[name] and "_" or "")
end

return newer_names
