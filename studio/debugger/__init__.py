"""The debugger's face in the studio. `runtime.debugging` does the work, in the game's process."""
