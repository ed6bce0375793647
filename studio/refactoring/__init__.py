"""Changes that span files, and undoing them as one."""
