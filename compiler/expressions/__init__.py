"""The typed form that expressions, literals and inline nodes share, and what reads and folds it."""
