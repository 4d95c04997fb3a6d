"""`python -m tests.benchmarks [CHART.png]`: the integrators, the launch, then the window."""

import sys

from tests.benchmarks import integrators, launch, window

integrators.main(*sys.argv[1:])
print()
launch.main()
window.main([])
