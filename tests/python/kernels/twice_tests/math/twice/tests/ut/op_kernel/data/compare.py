"""As many of the vendor's scripts do, it only prints its verdict."""

import sys

print("PASSED!" if sys.argv[1] == sys.argv[2] else "FAILED!")
