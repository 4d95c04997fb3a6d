"""What the window draws over a frame, and leaves out of videos and screenshots."""
