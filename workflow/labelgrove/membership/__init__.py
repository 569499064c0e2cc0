"""Stage 4: which rows each unit learns from, as joins of the plan with the label table."""
