"""The chaos instruments' work: on copies, on another thread, in the time that frames leave over."""
