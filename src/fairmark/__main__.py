import os
import sys

if __name__ == "__main__":
    # `python -m` searches the working folder first, and that may be a student's.
    if sys.path[0] == os.getcwd():
        del sys.path[0]
    from fairmark.cli import main

    sys.exit(main())
