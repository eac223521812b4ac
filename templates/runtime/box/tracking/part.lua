part { doc = "Listing the handles that are alive." }
