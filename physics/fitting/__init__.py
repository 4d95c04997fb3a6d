"""Parameters from measurements of a real mechanism."""
