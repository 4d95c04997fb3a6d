"""What leaves the program as a file: tables, figures, maps, pictures and video."""
