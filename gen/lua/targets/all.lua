-- The kinds of output. A target is a function that lists its files, each with its view.

--- A file of the output.
---@class OutputFile
---@field path string
---@field template string
---@field view table? What the template can name. Without one, the template is copied.
---@field spec string? The file of the spec that it comes from, where that is a single one.

--- What a target can know beyond the model.
---@class Surroundings
---@field templates string[] The names of all templates.
---@field offered table<string, boolean> The functions that hand-written C defines.
---@field earlier string[] The paths that earlier targets gave.

---@alias Target fun(model: Model, surroundings: Surroundings): OutputFile[]

---@type Target[]
return {
  (require("targets.c.files")),
  (require("targets.cython.files")),
  (require("targets.docs.files")),
  (require("targets.tests.files")),
  -- The build files list the others, so they come last.
  (require("targets.build.files")),
}
