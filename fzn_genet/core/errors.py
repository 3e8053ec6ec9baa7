"""The one exception that users see."""


class GenetError(Exception):
    """A problem with the input or the set-up. Its text is one line that names the cause and the place."""


class FloatModel(GenetError):
    """The model has float variables, which only a delegate can solve."""


class DelegateFailure(GenetError):
    """A delegate crashed, or gave a wrong answer."""


class Stopped(Exception):
    """The run is ending, and starts nothing new."""
