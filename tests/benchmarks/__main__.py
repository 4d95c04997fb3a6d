"""`python -m tests.benchmarks [CHART.png]`: the integrators, then the window."""

import sys

from tests.benchmarks import integrators, window

integrators.main(*sys.argv[1:])
print()
window.main([])
