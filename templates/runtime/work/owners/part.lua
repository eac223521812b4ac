part { doc = "Sets of owners that work or a graph holds." }
