"""Drawing. A frame is a function of the world, the state of the interface and the instruments' readings."""
