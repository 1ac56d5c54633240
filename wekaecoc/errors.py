"""The errors and warnings that the package raises. Each message is one line for the user."""


class EcocError(Exception):
    """The work could not be done."""


class InputError(EcocError, ValueError):
    """A file, setting or argument is wrong."""


class LearnerError(EcocError):
    """A WEKA learner threw an exception."""


class DataWarning(UserWarning):
    """The run goes on, but its result may not mean what the user expects."""
