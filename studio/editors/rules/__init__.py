"""A rules graph as text, and trying it on inputs. `child` must be imported without Qt."""
