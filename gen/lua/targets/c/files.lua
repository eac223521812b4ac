-- The C layer.
local layer_view = require("targets.c.layer")
local list = require("util.list")
local listing = require("targets.listing")

---@type Target
return function(model, surroundings)
  local view = layer_view(model)
  return list.concat(
    listing.rendered(view, {
      ["c/header.h.in"] = ("include/%s.h"):format(model.names.library),
      ["c/types.h.in"] = "src/runtime/types.h",
      ["c/types.c.in"] = "src/runtime/types.c",
      ["c/settings.h.in"] = "src/runtime/settings.h",
      ["c/api_table.h.in"] = model.included.apis and "src/runtime/api_table.h",
      ["c/api_table.c.in"] = model.included.apis and "src/runtime/api_table.c",
      ["c/steps.h.in"] = "src/runtime/steps.h",
      ["c/driver_table.h.in"] = "src/runtime/driver_table.h",
      ["c/driver_table.c.in"] = "src/runtime/driver_table.c",
      ["c/error_table.c.in"] = "src/runtime/error_table.c",
    }),
    listing.families(view.families, "c/family.c.in", "src/%s.c"),
    list.filter(listing.copied(model, surroundings, "c/include/", "include/"), function(file)
      return model.included.tracking or not file.template:find("_tracking%.h$")
    end),
    listing.copied(model, surroundings, "runtime/", "src/runtime/"),
    listing.copied_from_parts(model, surroundings, "", "src/runtime/")
  )
end
