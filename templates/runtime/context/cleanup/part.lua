part { doc = "Running a release in its context, unless that has been reset. Every layer has it." }
