"""The sentences that say how far a fit can be trusted. They stay in English until they are shown."""

from swinglab_language import N_

POOR = N_(
    "The model does not fit: over {length:.2g} s it misses the motion by {share:.2g}% of its size, "
    "which the noise does not explain. Do not use these values. "
    "Check that the scene has the right mechanism, "
    "and that the columns, their units and their zeros are read correctly."
)
MANY_SET_ASIDE = N_(
    "The model does not fit: it cannot follow {share:.0f}% of the samples. Do not use these values. "
    "Check the tracking, the mechanism in the scene, and how the columns are read. "
    "Cut off any part in which a hand holds the mechanism."
)
SWAPPED = N_("The model fits better with the columns of {first} and {second} exchanged. Check their order.")
MAYBE_SWAPPED = N_(
    "Link 2 has more inertia than link 1. If that is not so on your pendulum, the two columns are exchanged."
)
IMPOSSIBLE = N_(
    "No valid parameters give the motion that fits best, so the model is wrong in some way. "
    "Check the order of the columns, the direction of the time, and whether something drives the mechanism."
)
ODD_SIZE = N_(
    "With g = {g:g} m/s², this motion needs a link of about {length:.2g} m. "
    "Check the unit of the time, or the frame rate. If the size is right, put it in the scene."
)
VAGUE = N_(
    "The data says too little about this mechanism, so the values and their errors are rough. "
    "Record for longer, or with larger swings."
)
CONTRADICTED = N_(
    "The known values of {names} contradict the data, so they were not used. "
    "Check those values and their units, and the frame rate."
)
OTHER_GRAVITY = N_(
    "The known values of {names} contradict the data, unless g is {found:.3g} m/s² and not {g:g} m/s². "
    "Check those values and their units, and the frame rate."
)
TOO_SHORT = N_("The record is too short to fit. It must hold at least one whole swing with few gaps.")
NOTHING_TO_FIT = N_("No parameter of this mechanism changes its motion, so there is nothing to fit.")
NOT_FOLLOWED = N_(
    "The model cannot follow this motion at all. "
    "Check that the scene has the right mechanism, and that the columns and their units are read correctly."
)

PART = N_(
    "The record is long, so only the part with the most motion was fitted, from {start:g} s to {end:g} s."
)
IMPERFECT = N_(
    "The residuals are {ratio:.2g} times the noise, so the model is not exact. "
    "The true errors may be larger than the stated ones."
)
SMALL_SWINGS = N_(
    "The swings are small, so another mechanism with the same two frequencies could fit as well. "
    "Compare l1 with a ruler, or record larger swings."
)
FAR_ZERO = N_(
    "The fit moved the zero of {name} by {angle:.0f}°. Check from which direction that angle is measured."
)
ROUGH_FRICTION = N_(
    "Viscous friction is only a rough model of real bearings and air, "
    "so the friction is less certain than its error says. "
    "To fit dry friction too, give c1 a small value in the scene."
)
ROUGH_DRY_FRICTION = N_(
    "Viscous and dry friction are only rough models, so the friction is less certain than its error says."
)
ASSUMED_GRAVITY = N_("The parameters assume that g is {g:g} m/s², and that the measured times are right.")
EXACTLY_KNOWN = N_("The errors assume that the known values of {names} are exact.")
ADJUSTED = N_("The known values of {names} agree with the data only to about 1%. The errors include this 1%.")
UNNAMED = N_("The data determines further combinations that have no simple name. Their number is {count}.")
SLOPES = N_("K and C are the matrices of dv/dt = −K q − C v, for small motions about the home pose at t = 0.")
HELD_TORQUES = N_(
    "Each recorded torque was held until the next sample, since that fits better than a smooth curve."
)
RATES_DISAGREE = N_(
    "The recorded rates do not match the positions. "
    "Only the positions were fitted, but check the units and the order of the columns."
)
