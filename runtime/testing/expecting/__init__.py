"""The assertions that `expect` gives, for each kind of subject."""
