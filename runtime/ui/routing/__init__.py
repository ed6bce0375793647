"""Takes the player's input to the widgets of the screens that are shown.

    door ──► router ──► what is under the pointer, or has the focus ──► its ancestors
                └─► what nothing has taken ──► actions and picking

Widgets import `responder`, so this file imports nothing.
"""
