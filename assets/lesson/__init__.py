"""The lesson on chaos."""
