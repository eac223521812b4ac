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
    Api ApiFunction ApiStatus Attached Awaited Capture CapturedUse CleanupStep Deleter ExecOwners
    ExitSlot FixedDriver ForkEntry Frees Keeper Lane Lease LeaseKind Leased Life MadeIn Mark
    MarkSource Marks Outcome Owners Placement Policy Room Sharer Shelf Sibling Site TakenObject
    Thread Tie Timeline Timelines TooManyHandles TooManyHandles_lend Watchers Workplace api_choose
    api_context api_find_maker api_load api_load_once api_report api_report_no_maker
    api_restore_context api_result api_wide_result apis box_add_standing box_announce box_as_hold
    box_hold box_hold_kept box_is_abandoned box_is_ordered box_let_go box_new box_nth_kept
    box_reclaim box_watchers bytes cache_clearer capture_describe capture_find capture_find_id
    capture_is_why capture_refuse claim_abandoned claim_released cleanup_attempt cleanup_call
    cleanup_call_on_stream cleanup_place cleanup_place_on cleanup_thread_start
    cleanup_thread_start_when_needed cleanup_thread_stop collect collect_after_keeping
    collect_after_waiting collect_ask_for_drain collect_await_user_code collect_before_allocating
    collect_before_context_ends collect_before_lending collect_drain collect_drain_length
    collect_expect_more collect_for_context collect_for_room collect_has_any
    collect_has_unattended_work collect_host_listener collect_in_graph_call collect_is_allowed
    collect_limits_of_host collect_released_memory collect_tell_thread collect_thread_listener
    collections context_find_box context_now context_obstacle deallocation_stream_find
    deallocation_stream_place_before deallocator_registered deferred_before_reset deleter_run
    descriptor_is_owned end_apart ending_may_call_driver ending_run_again ending_unnest
    ending_work_may_need_host entries_free exec_owners_put_back exec_owners_retire
    exec_owners_take_off external_memory_import external_semaphore_import fixed_driver flags_block
    flags_enable_ipc flags_enable_timing fork_add free_abandon free_call free_place free_stream
    frees_start graph_forget_placements graph_of imports_attempt keep_lent keep_quietly keeper
    lane_find lane_within_reach lease lease_abandon lease_begin lease_drop lease_end lease_place
    leased_rest leased_take leases_destroy_spares lend_owner life life_is_over life_of
    life_of_current life_of_parent life_of_stream mark_source marks_append new_number number
    os_behind_stub os_duplicate os_is_exiting os_open_library os_sleep os_start_thread
    outcome_is_pending owners_keep owners_kind owners_new pending_add pending_count
    pending_free_leaks pending_is_piled_up pending_listener pending_reconsider pending_total
    pending_try_oldest placements_copy placements_list placements_remove pool_free_call
    pool_mark_free pool_may_see_a_wait pool_obstacle prepare_attachment_lent
    prepare_exec_attachment_lent primary_context_of print_line refuse_capture
    refuse_owned_memory_fd refuse_owned_semaphore_fd registry_has registry_shard report_formatted
    report_is_fatal report_is_moot room_start run_on_host_lent runtime_context sharer_forget
    sharer_join sharer_leave site_destroy_spares site_enter site_idle_stream site_leave site_mutex
    site_need_event site_new_stream site_record site_shelve site_unshelve spares_can_be_in
    spares_put_on step_aside stream_find_context stream_is_default stream_number
    stream_within_reach table_next table_pull table_push thread_limit thread_number tie tie_check
    tie_make tie_undo timeline_mark timeline_mark_soon timeline_move timeline_order timelines
    timelines_source user_object_count wait_for_device]])),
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
