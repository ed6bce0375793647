"""`python -m wirework.cli`."""

from . import main

raise SystemExit(main())
