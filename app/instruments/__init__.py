"""Instruments: measurements of chaos, made on copies of the run, in the time that frames leave over.

Each is one file that holds its inputs, its work and its result. None of them draws.
"""
