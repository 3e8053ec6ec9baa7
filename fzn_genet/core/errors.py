"""The one exception that users see."""


class GenetError(Exception):
    """A problem with the input or the set-up. Its text is one line that names the cause and the place."""
