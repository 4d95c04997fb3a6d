"""The side panel of controls, a file for each tab."""
