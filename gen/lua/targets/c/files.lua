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
      ["c/steps.h.in"] = "src/runtime/steps.h",
      ["c/driver_table.h.in"] = "src/runtime/driver_table.h",
      ["c/driver_table.c.in"] = "src/runtime/driver_table.c",
      ["c/error_table.c.in"] = "src/runtime/error_table.c",
    }),
    listing.families(view.families, "c/family.c.in", "src/%s.c"),
    listing.copied(model, surroundings, "c/include/", "include/"),
    listing.copied_from_parts(model, surroundings, "", "src/runtime/")
  )
end
