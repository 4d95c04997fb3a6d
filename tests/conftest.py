import signal

# Started in a shell's background, the tests would inherit an ignored Ctrl-C, and pass that on to the program.
signal.signal(signal.SIGINT, signal.default_int_handler)
