-- The reference pages.
local catalogue_view = require("targets.docs.catalogue")
local docs_view = require("targets.docs.view")
local layer_view = require("targets.c.layer")
local list = require("util.list")
local listing = require("targets.listing")

---@type Target
return function(model)
  return listing.rendered(
    list.merge(layer_view(model), { docs = docs_view(model), catalogue = catalogue_view(model) }),
    {
      ["docs/api.md.in"] = "docs/api.md",
      ["docs/catalogue.md.in"] = "docs/catalogue.md",
      ["docs/ownership.md.in"] = "docs/ownership.md",
      ["docs/vocabulary.md.in"] = "docs/vocabulary.md",
      ["docs/annotations.lua.in"] = "docs/spec.meta.lua",
    }
  )
end
