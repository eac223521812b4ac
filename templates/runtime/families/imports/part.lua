part { doc = "One owner for an object whose imports the driver counts." }
