"""The in-game interface: screens, their trees of widgets, and how those are laid out and painted."""
