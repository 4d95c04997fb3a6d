"""Large maps: computed in tiles, here or on a cluster, and written as one file."""
