part { doc = "Weak references." }
