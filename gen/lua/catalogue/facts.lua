-- What the catalogue's files are written in. Each fact carries its source.

---@class Fact
---@field value any
---@field source string

--- A kind of resource. Its calls are patterns, in which each argument is one of these:
---   out      where the call puts the resource
---   it       the resource itself, or for an attachment the thing that it is attached to
---   size     its size in bytes
---   stream   the stream that the call is ordered on
---   a number, which the argument must be
---   any other name. An ending call must repeat the making call's argument of the same name.
--- The patterns, `parents` and `lives_in_context` are read from cuda.h.
---@class Resource
---@field name string
---@field type string Of its value.
---@field lives_in_context boolean? It is made in the current context, and is lost with it.
---@field ends_with_context Fact? It is of no use after its context, though `lives_in_context` does not apply.
---@field is_tied_to_thread Fact? Only its maker's thread can be trusted to end it.
---@field outlasts_frees Fact? It must not end behind a queued free of what draws on it.
---@field is_memory boolean? Its value is an address.
---@field is_attachment boolean? It has no value of its own, as a mapping has only its address.
---@field is_often_left boolean? Programs seldom end it, so the fake driver does not count it.
---@field made_twice Fact? "same" where equal arguments give one object, which needs as many ends. "one_owner" where those ends must also come together. "refused" where the second call fails, so that handles must share the first.
---@field loses_memory Fact? The driver does not give back its device memory when it ends.
---@field made_by Beginning[]
---@field lent_by Beginning[] These give one that the caller must not end.
---@field ended_by Ending[] The first is the usual one.
---@field use string? The entry in templates/device/support/uses.c that shows one to work.
---@field needs_hardware string? Why it cannot be tried with one GPU alone.

---@class Beginning
---@field [1] string The pattern.
---@field parents table<string, string>? The arguments that must outlive it, each with its resource.
---@field draws_on table<string, string>? The same, for those that the driver keeps alive itself.
---@field in_context boolean? Replaces the resource's `lives_in_context` for this call.
---@field needs_context Fact? A context must be current, although the result does not live in it.
---@field made_twice Fact? Replaces the resource's for this call.
---@field is_reusable Fact? The literal arguments with which a used one can stand in for a new one.
---@field callback string? The parameters of the function that it installs, one of which is its `data`.
---@field pushes_context boolean? The result becomes the thread's current context.
---@field never_zero string[]? The arguments, beside `size`, for which the header rules out zero.
---@field samples table<string, string>? Arguments that work on a real GPU, as C.

---@class Ending
---@field [1] string The pattern.
---@field never_zero string[]?
---@field needs_context Fact Whether the resource's own context must be current.
---@field wants_context Fact? It works with any context current, but is documented only for its own.
---@field breaks_capture Fact Whether it invalidates a global capture unless it is guarded.
---@field running_work Fact It "waits" for all of it, is "ordered" after it, "spares" it, or "pulls" the resource from under it.

local facts = {}

---@param source string
---@return fun(value: any): Fact
local function from(source)
  return function(value)
    return { value = value, source = source }
  end
end

facts.header = from("cuda.h")
facts.driver_580 = from("driver 580")

--- For what no header states and no single GPU can show. It is the safer of the two answers.
facts.assumed = from("assumed")

return facts
