"""The facts in force at each step, and the question that the step poses. From the text alone."""
