"""The stated limits. Each lies above real use, and input past one is refused before any work."""

MOST_MEMBERS = 10_000_000
MOST_COMPARED = 5  # runs beside the scene's own, which is as many as have colours that are easy to tell apart
LARGEST_FILE = 1_000_000  # bytes of a scene file
LONGEST_TEXT = 500  # characters of a title or a description
LONGEST_LABEL = 40  # characters, of a compared run
LONGEST_QUANTITY = 120  # characters
MOST_SLIDES = 500  # in a lesson

LARGEST_ANGLE = 1e9  # radians; beyond it, neighbouring floats lie over 1e-7 rad apart
SHORTEST_STEP = 1e-9  # seconds
LONGEST_DURATION = 1e7  # seconds, about 116 days
MOST_SAMPLES = 100_000_000
MOST_ROWS = 10_000_000_000  # samples times members

SMALLEST_PICTURE = (16, 16)
LARGEST_PICTURE = (7680, 4320)
