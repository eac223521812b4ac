-- The tests for a real driver.
local factories_view = require("targets.device.factories")
local layer_view = require("targets.c.layer")
local list = require("util.list")
local listing = require("targets.listing")
local raw_calls = require("targets.device.catalogue")

---@type Target
return function(model, surroundings)
  local view = list.merge(
    layer_view(model),
    { device = list.merge(factories_view(model, surroundings), raw_calls.view(model)) }
  )
  return list.concat(
    listing.rendered(view, {
      ["device/factories.c.in"] = "tests/device/factories.c",
      ["device/stated.tsv.in"] = "tests/device/stated.tsv",
      ["device/catalogue.h.in"] = "tests/device/catalogue.h",
      ["device/catalogue.c.in"] = "tests/device/catalogue.c",
    }),
    listing.copied(model, surroundings, "device/support/", "tests/device/")
  )
end
