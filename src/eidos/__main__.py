"""`python -m eidos`."""

import sys

from eidos.cli.app import main

sys.exit(main())
