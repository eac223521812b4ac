-- How the words of a spec, a lock or a runtime part are described. Validation, editor annotations
-- and the reference all follow these descriptions.

---@class Key
---@field shape string One of those in spec/shapes.lua.
---@field doc string
---@field example string
---@field required boolean?
---@field keys table<string, Key>? Where its value is, or holds, a table with keys of its own.

---@class Word
---@field doc string
---@field example string?
---@field keys table<string, Key>? Nil for a word that takes no table.
---@field namespace string? Where its name must be unique; nil for a word that takes no name.
---@field name_shape string? Where its name is not a C name.
---@field can_repeat boolean? It takes no name, and a spec may have several.
---@field in_lock boolean?
---@field has_rows boolean? Its table is a list of strings.
---@field fallible_keys table<string, boolean>? Keys that it lacks because it cannot fail.

---@alias Vocabulary table<string, Word>

local words = {}

---@param shape string
---@param doc string
---@param example string The value alone, as a spec would write it.
---@param keys table<string, Key>?
---@return Key
function words.optional(shape, doc, example, keys)
  return { shape = shape, doc = doc, example = example, keys = keys }
end

---@param shape string
---@param doc string
---@param example string
---@return Key
function words.required(shape, doc, example)
  return { shape = shape, doc = doc, example = example, required = true }
end

return words
