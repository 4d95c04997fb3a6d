"""A scene in motion: the simulation, its timeline and its history. Only this builds a run's dynamics."""
