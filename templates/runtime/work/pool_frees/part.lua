part { doc = "Keeping a pool until the frees of its memory have run.", parts = { "timeline" } }
