"""Panels, one file each. A panel draws one part of the world and changes nothing."""
