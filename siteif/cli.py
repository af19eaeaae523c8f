"""The `siteif` command."""

import gc
import importlib.util
import os
import resource
import sys

from agents.errors import InputError

HELP = """\
SiteIF, a self-hosted "read next" agent for websites.

usage: siteif COMMAND [--help]

Run
  demo       Try it on a demo website
  serve      Run the service: web server, workers and beat
  web        Run the web server alone
  worker     Run the workers, with beat
  beat       Run beat alone
  deploy     Print the systemd unit and proxy settings for a domain

Sites
  site       Add a site and get its script tag
  build      Write links into a static site, with no server
  crawl      Find and read a site's pages now
  import     Load pages or visits from a file
  export     Write a site's pages as JSON lines, or its visits as CSV
  maintain   Do the periodic work now

Look inside
  analyze    Show the concepts that a page is read as
  evaluate   Replay a visit log and score the recommendations

Look after
  status     Show whether the workers keep up
  password   Give the dashboard's admin a new password
  backup     Save everything to one file, also while running
  restore    Load a backup into an empty database
  check      Check the settings, and the running service as a visitor meets it

Data lives in SITEIF_HOME (~/.siteif). Django's commands work too: siteif help --commands"""

MOST_OPEN_FILES = 10240
UNUSED_NUMPY = ("ctypeslib", "f2py", "fft", "polynomial", "testing")


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(HELP)
    elif arguments in (["version"], ["--version"]):
        from importlib.metadata import version

        print("siteif", version("siteif"))
    else:
        _run(arguments)


def _run(arguments: list[str]) -> None:
    # A variable left over from another Django project must not redirect this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "siteif.settings"
    # Work is spread over processes; BLAS threads on top of them only contend.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")
    gc.set_threshold(20_000)  # a page is hundreds of small objects, and the default is 700
    _allow_more_open_files()
    _defer_unused_numpy()
    try:
        if arguments[0] == "build" or arguments == ["help", "build"]:
            from siteif.static_site import command

            command.main(arguments[1:] if arguments[0] == "build" else ["--help"])
        else:
            from django.core.management import execute_from_command_line

            execute_from_command_line(["siteif", *arguments])
    except InputError as error:
        sys.exit(f"siteif: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader (`head`, say) has left. Point stdout elsewhere, or Python complains again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        sys.exit(f"siteif: {error.filename}: {error.strerror}." if error.filename else f"siteif: {error}")


def _allow_more_open_files() -> None:
    """Connections and mapped indexes need more than the usual 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 < soft < MOST_OPEN_FILES:
        allowed = MOST_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, MOST_OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


def _defer_unused_numpy() -> None:
    """SciPy imports every part of NumPy, its Fortran tools too. Those that nothing calls take 6 MB."""
    import numpy

    for name in UNUSED_NUMPY:
        spec = None if name in vars(numpy) else importlib.util.find_spec(f"numpy.{name}")
        if spec and spec.loader:
            spec.loader = importlib.util.LazyLoader(spec.loader)
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(numpy, name, module)
