import gc
import sys


def run() -> None:
    # A long answer is many small rows, which the collector would walk again and again.
    gc.set_threshold(1_000_000)
    try:
        from sqlrec.cli import main

        main(prog_name="sqlrec")
    except (KeyboardInterrupt, ImportError) as error:
        # A compiled module that is interrupted while it loads says so by an ImportError.
        if isinstance(error, ImportError) and not isinstance(error.__cause__, KeyboardInterrupt):
            raise
        sys.exit("\nAborted!")


if __name__ == "__main__":
    run()
