"""A run under a user's controller file: its samples, and the process that holds its code."""
