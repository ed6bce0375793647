"""The in-game interface: screens, their widgets, and how those are laid out and painted."""
