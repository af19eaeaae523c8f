"""The one error that is shown to people in place of a traceback."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and, where it can, the fix."""
