-- What a project's copies of families lack, which is worth saying when a newer handlegen first
-- writes its output.
local Shipped = require("spec.shipped")
local files = require("util.files")
local host = require("host")
local language = require("model.language")
local list = require("util.list")
local record = require("report.record")
local terminal = require("util.terminal")
local text = require("util.text")
local write = require("output.write")

--- Output of the earliest releases has a manifest and no record.
---@param out string
---@return boolean
local function is_from_an_older_release(out)
  local version = record.version_of(out)
  return version and text.release_number(version) < text.release_number(host.version)
    or not version and host.kind(files.join(out, write.MANIFEST)) ~= nil
end

--- A file that has only the name of a family is the user's own.
---@param model Model
---@param source Source
---@param family Declaration[]
---@return boolean
local function is_copy(model, source, family)
  return list.find(family, function(declaration)
    local own = model.function_named[declaration.name]
    return own and own.declaration.source == source
  end) ~= nil
end

---@param model Model
---@param options Options
---@return Problem[] warnings
return function(model, options)
  if model.spec.format == 1 or not is_from_an_older_release(options.out) then
    return {}
  end
  local shipped = Shipped.read(language.vocabulary, model.parts)
  local warnings = {}
  for _, source in ipairs(model.spec.sources) do
    local family = shipped.families[source.name:gsub("%.lua$", "")] or {}
    for _, one in ipairs(is_copy(model, source, family) and family or {}) do
      if language.function_words[one.word] and not model.function_named[one.name] then
        local message =
          "handlegen %s has %s in this family, and your copy has not. To take it, run: %s"
        local command = terminal.command("add " .. one.name, options, { "spec", "templates" })
        table.insert(
          warnings,
          { file = source.path, message = message:format(host.version, one.name, command) }
        )
      end
    end
  end
  return warnings
end
