"""The chaos instruments' panels. They draw the overlay's readings, and compute nothing long."""
