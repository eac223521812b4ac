-- The whole vocabulary of a spec: the general words, and those that declare functions.
local api_words = require("spec.api_words")
local general_words = require("spec.vocabulary")
local keys = require("model.keys")
local list = require("util.list")
local text = require("util.text")

---@class FunctionWord: Word
---@field is_maker boolean? It makes a handle, which it gives in `out`.
---@field is_fallible boolean?
---@field needs string[][] It needs one key of each group.

---@type table<string, FunctionWord>
local FUNCTION_WORDS = {
  factory = {
    doc = "A function that makes a handle, and can fail.",
    example = [[
factory "create_event" {
  doc = "Creates an event.",
  returns = "EventHandle",
  params = { "ContextHandle h_context", "unsigned int flags" },
  context = "h_context",
  create = "cuEventCreate(out, flags)",
  release = "cuEventDestroy(raw)",
}]],
    is_maker = true,
    is_fallible = true,
    needs = { { "create", "raw", "body" } },
  },
  wrap = {
    doc = "A function that makes a handle for a raw value that its caller has. It can fail, and then the caller still owns the value.",
    example = [[
wrap "adopt_event" {
  doc = "Adopts an event.",
  returns = "EventHandle",
  params = { "CUevent event" },
  raw = "event",
  release = "cuEventDestroy(raw)",
}]],
    is_maker = true,
    is_fallible = true,
    needs = { { "raw" } },
  },
  ref = {
    doc = "A function that gives the registered handle of a raw value, or else borrows the value. It cannot fail.",
    example = 'ref "event_ref" { doc = "Borrows.", returns = "EventHandle", params = { "CUevent event" } }',
    needs = {},
  },
  constant = {
    doc = "A function that borrows a fixed raw value.",
    example = 'constant "null_stream" { doc = "Stream 0.", returns = "StreamHandle", raw = "NULL" }',
    needs = { { "raw" } },
  },
  accessor = {
    doc = "A function that reads a field of a handle.",
    example = [[
accessor "device_of_event" {
  doc = "Gives an event's device.",
  returns = "int",
  params = { "EventHandle h" },
  field = "device_id",
}]],
    needs = {},
  },
  status = {
    doc = "Any other function that can fail.",
    example = 'status "wait_for_event" { doc = "Waits.", params = { "EventHandle h" }, call = "cuEventSynchronize(h)" }',
    is_fallible = true,
    needs = { { "call", "body" } },
  },
  procedure = {
    doc = "A hand-written function with no result.",
    example = 'procedure "retry_cleanup" { doc = "Retries.", body = "cuh_deferred_retry" }',
    needs = { { "body" } },
  },
}

local fallible_keys = {}
for _, word in pairs(FUNCTION_WORDS) do
  word.namespace, word.keys = "symbol", {}
  word.fallible_keys = not word.is_fallible and fallible_keys or nil
end
for _, key in ipairs(keys) do
  fallible_keys[key.name] = key.can_fail
  for _, name in ipairs(text.words(key.words)) do
    FUNCTION_WORDS[name].keys[key.name] = key
  end
end

return {
  function_words = FUNCTION_WORDS,
  vocabulary = list.merge(general_words, api_words, FUNCTION_WORDS),
}
