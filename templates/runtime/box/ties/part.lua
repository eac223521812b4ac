part { doc = "Resources that only the thread of their maker may end." }
