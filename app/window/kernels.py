"""The kernels that a window needs, beside those of its mechanism."""

from app.export import yuv
from app.view import canvas
from app.view.stage import exposure
from physics.forces.hand import Hand
from physics.forces.motors import Motors
from physics.integrate.blocks import step_blocks
from swinglab_language import N_

FIRST_KERNELS = (step_blocks, Motors.kernel, Hand.kernel, *canvas.KERNELS)

# Only an ensemble's light and a recording need these. A first launch that has neither starts without them.
LATER_KERNELS = (*exposure.KERNELS, yuv.convert)

COMPILING = N_("Compiling for this computer. This happens only once")
