-- The generated tests, and the fake driver that they run on.
local fake_view = require("targets.tests.fake")
local layer_view = require("targets.c.layer")
local list = require("util.list")
local listing = require("targets.listing")
local plan_rounds = require("targets.tests.rounds")
local subjects_view = require("targets.tests.subjects")

---@type Target
return function(model, surroundings)
  local layer, rounds = layer_view(model), plan_rounds(model, surroundings.offered)
  model.problems:exit_if_any()
  local view = list.merge(layer, {
    fake = fake_view(model, surroundings.offered),
    tests = subjects_view(model, rounds, layer.families),
  })
  return list.concat(
    listing.rendered(view, {
      ["tests/fake_functions.h.in"] = "tests/fake/functions.h",
      ["tests/fake_functions.c.in"] = "tests/fake/functions.c",
      ["tests/places.c.in"] = "tests/places.c",
      ["tests/samples.h.in"] = "tests/samples.h",
      ["tests/samples.c.in"] = "tests/samples.c",
      ["tests/test_functions.c.in"] = "tests/test_functions.c",
      ["tests/sticky_expectations.c.in"] = "tests/sticky_expectations.c",
    }),
    listing.families(view.tests.families, "tests/family_tests.c.in", "tests/families/%s.c"),
    listing.copied(model, surroundings, "tests/support/", "tests/"),
    listing.copied(model, surroundings, "tests/fake/", "tests/fake/"),
    listing.copied_from_parts(model, surroundings, "fake/", "tests/fake/"),
    listing.copied_from_parts(model, surroundings, "fixtures/", "tests/fixtures/"),
    listing.copied_from_parts(model, surroundings, "device/", "tests/fixtures/device/")
  )
end
