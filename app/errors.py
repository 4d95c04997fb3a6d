"""What the application raises when the input was good but the work could not be done."""


class Failure(Exception):
    """Its message is shown to the user as it stands."""
