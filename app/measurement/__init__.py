"""Measured tables: from a file, as people save it, to a measurement in a mechanism's own coordinates."""
