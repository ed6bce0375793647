"""The parts of headless tests that need no compiler. `wirework.compiler.testing` is their door."""
