"""Small motions: equilibria, the equations linearised about one, and normal modes."""
