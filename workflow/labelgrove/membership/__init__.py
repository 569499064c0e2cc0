"""Find the rows that each unit learns from, by joining the plan with the label table."""
