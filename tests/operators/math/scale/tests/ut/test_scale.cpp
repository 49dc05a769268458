#error A run needs no test.
