"""Reading text as people type it: names, numerals, units and TOML."""
