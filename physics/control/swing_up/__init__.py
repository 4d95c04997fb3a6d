"""The swing-up: a motion found by trajectory optimisation, and the law that tracks it and then balances."""
