"""The made-up measurement that comes with Swinglab."""
