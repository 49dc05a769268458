#error A run needs no call wrapper.
