"""`python cli.py` is `hierdb`."""

from hierdb.cli import main

if __name__ == "__main__":
    main()
