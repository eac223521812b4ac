-- The Cython declarations, and the Python package that holds them.
local cython_view = require("targets.cython.view")
local layer_view = require("targets.c.layer")
local list = require("util.list")
local listing = require("targets.listing")
local units = require("targets.units")

---@type Target
return function(model, surroundings)
  local layer, package =
    layer_view(model), ("python/%s/"):format((model.names.package:gsub("%.", "/")))
  local view = list.merge(layer, {
    cython = cython_view(model, layer),
    layer_sources = not model.is_lean and units.layer(model, surroundings).stems or {},
  })
  return list.concat(
    listing.rendered(view, {
      ["cython/handles.hpp.in"] = ("include/%s_handles.hpp"):format(model.names.library),
      ["cython/capi.pxd.in"] = package .. "capi.pxd",
      ["cython/handles.pxd.in"] = package .. "handles.pxd",
      ["cython/handles.pyx.in"] = package .. "handles.pyx",
      ["cython/exceptions.py.in"] = package .. "_exceptions.py",
      ["cython/pyproject.toml.in"] = "pyproject.toml",
      ["cython/setup_helper.py.in"] = "setup_helper.py",
      ["cython/setup.py.in"] = "setup.py",
      ["cython/MANIFEST.in.in"] = "MANIFEST.in",
    }),
    listing.copied(model, surroundings, "cython/package/", package)
  )
end
