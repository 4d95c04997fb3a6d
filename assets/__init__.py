"""Data that ships with Swinglab, installed as `app.assets`."""
