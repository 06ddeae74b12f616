// The CMake file names this source beside the test.
int Answer() { return 42; }
