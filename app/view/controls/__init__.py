"""The tabs of the panel of controls, a file for each."""
