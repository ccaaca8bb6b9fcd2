"""The `samplewise` command with one more route, the bare insert."""

from benchmarks.speed.inspection import add_bare_insert
from samplewise.cli.main import main, start_django

start_django()
add_bare_insert()

if __name__ == "__main__":
    main()
