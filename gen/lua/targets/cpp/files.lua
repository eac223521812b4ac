-- The C++ header.
local cpp_view = require("targets.cpp.view")
local layer_view = require("targets.c.layer")
local list = require("util.list")
local listing = require("targets.listing")

---@type Target
return function(model)
  return listing.rendered(list.merge(layer_view(model), { cpp = cpp_view(model) }), {
    ["cpp/header.hpp.in"] = ("include/%s.hpp"):format(model.names.library),
  })
end
