"""Tasks: questions, orders and reading answers -> trials."""
