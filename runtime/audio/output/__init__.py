"""Where the mix goes: into an array or a file, or to the device."""
