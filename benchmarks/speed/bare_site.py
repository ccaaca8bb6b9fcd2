"""The `samplewise` command with one more route, the bare insert. Each process of the web server imports this anew."""

from benchmarks.speed.inspection import add_bare_insert
from samplewise.cli.main import main, start_django

start_django()
add_bare_insert()

if __name__ == "__main__":
    main()
