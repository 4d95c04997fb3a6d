"""Small motions: equilibria, the equations linearised about one, normal modes and optimal gains."""
