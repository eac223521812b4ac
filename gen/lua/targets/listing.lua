-- Helps a target to list its files.
local list = require("util.list")

local listing = {}

---@param view table
---@param paths table<string, string> By template.
---@return OutputFile[]
function listing.rendered(view, paths)
  return list.map(list.keys(paths), function(template)
    return { path = paths[template], template = template, view = view }
  end)
end

--- One file for each family, at `path` with the family's name filled in.
---@param families table[]
---@param template string
---@param path string
---@return OutputFile[]
function listing.families(families, template, path)
  return list.map(families, function(family)
    return {
      path = path:format(family.name),
      template = template,
      view = family,
      spec = ("spec/%s.lua"):format(family.name),
    }
  end)
end

--- The files directly in a folder of the templates, copied into a folder of the output.
---@param model Model
---@param surroundings Surroundings
---@param from string
---@param into string
---@return OutputFile[]
function listing.copied(model, surroundings, from, into)
  return list.filter_map(surroundings.templates, function(template)
    local name = template:sub(1, #from) == from and template:match("^[^/]+$", #from + 1)
    return name
      and name ~= "part.lua"
      and { path = into .. name:gsub("cuhandle", model.names.library), template = template }
  end)
end

--- As `copied`, from a subfolder of each runtime part that the layer includes.
---@param model Model
---@param surroundings Surroundings
---@param subfolder string
---@param into string
---@return OutputFile[]
function listing.copied_from_parts(model, surroundings, subfolder, into)
  local files = {}
  for _, part in ipairs(list.keys(model.included)) do
    list.extend(
      files,
      listing.copied(model, surroundings, ("runtime/%s/%s"):format(part, subfolder), into)
    )
  end
  return files
end

return listing
