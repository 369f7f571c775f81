"""`python -m tippee.app` is the `tippee` command."""

from tippee.app.cli import main

if __name__ == "__main__":
    main()
