"""The `siteif` command."""

import os
import sys

from agents.errors import InputError


def main() -> None:
    # A variable left over from another Django project must not redirect this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "siteif.settings"
    # Work is spread over processes; BLAS threads on top of them only contend.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from django.core.management import execute_from_command_line

    try:
        execute_from_command_line(["siteif", *sys.argv[1:]])
    except InputError as error:
        sys.exit(f"siteif: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader (`head`, say) has left. Point stdout elsewhere, or Python complains again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
