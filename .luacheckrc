std = "lua54"
-- stylua wraps code; what it leaves long is a string or an annotation.
max_line_length = false

-- A spec's words are globals, which the generator itself checks.
files["spec"] = { ignore = { "113" } }
files["catalogue"] = files["spec"]
files["libraries"] = files["spec"]
files["examples"] = files["spec"]
files["templates"] = files["spec"]
