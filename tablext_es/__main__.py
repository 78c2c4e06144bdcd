"""`python -m tablext_es` is the `tablext` command."""

from tablext_es.cli.main import main

if __name__ == "__main__":
    main()
