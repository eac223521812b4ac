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
---@field device_fixtures table<string, boolean> Those that the device tests can call too.
---@field earlier table<string, { is_users: boolean? }> What earlier targets gave, by path. Some have text from a user's templates.

---@alias Target fun(model: Model, surroundings: Surroundings): OutputFile[]

--- A target that a spec can switch off has a name, and goes with the one that it needs.
---@type { files: Target, name: string?, language: string?, needs: string? }[]
return {
  { files = require("targets.c.files"), language = "c" },
  { files = require("targets.cpp.files"), name = "cpp" },
  { files = require("targets.cython.files"), name = "python", needs = "cpp" },
  { files = require("targets.docs.files"), name = "docs" },
  { files = require("targets.tests.files"), name = "tests" },
  { files = require("targets.device.files"), name = "device_tests", needs = "tests" },
  -- The build files list the others, so they come last.
  { files = require("targets.build.files") },
}
