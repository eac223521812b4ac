-- The files with which the output builds on its own.
local layer_view = require("targets.c.layer")
local list = require("util.list")
local listing = require("targets.listing")
local units = require("targets.units")

---@type Target
return function(model, surroundings)
  local files = {
    library = units.sources(surroundings, "src/.*"),
    fake = units.sources(surroundings, "tests/fake/.*"),
    tests = units.sources(surroundings, "tests/.*"),
    device = units.sources(surroundings, "tests/device/.*", "tests/fixtures/device/.*"),
    function_tests = units.sources(surroundings, "tests/families/.*", "tests/fixtures/.*"),
  }
  local layer = units.layer(model, surroundings)
  local unit_files = layer.files
  local joined = {
    library = layer.stems,
    layer_units = list.filter(layer.stems, function(stem)
      return stem:find("^units/")
    end),
    tests = units.sources(surroundings, "tests/[^/]*"),
  }
  for _, name in ipairs({ "fake", "function_tests", "device" }) do
    local group = units.join(name, files[name], surroundings)
    joined[name] = group.stems
    list.extend(joined.tests, group.stems)
    list.extend(unit_files, group.files)
  end
  joined.tests = list.unique(joined.tests)
  return list.concat(
    listing.rendered(list.merge(layer_view(model), { files = files, joined = joined }), {
      ["build/build.ninja.in"] = "build.ninja",
      ["build/layer.ninja.in"] = "layer.ninja",
      ["build/CMakeLists.txt.in"] = "CMakeLists.txt",
      ["build/tests.cmake.in"] = files.tests[1] and "tests/tests.cmake",
      ["build/gitignore.in"] = ".gitignore",
    }),
    unit_files,
    listing.copied(model, surroundings, "build/tools/", "tools/")
  )
end
