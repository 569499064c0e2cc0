"""Faults that the user can mend. They are shown as a message, without a traceback."""

MISSING_ENCODER = "a sentence encoder needs the extra `encoder`. In a checkout, run: pip install '.[encoder]'"


class LabelgroveError(ValueError):
    """The message says what is wrong and what to do."""


class ConfigError(LabelgroveError):
    """A setting or a parameter is wrong."""


class DataError(LabelgroveError):
    """An input file or matrix is broken, ambiguous or past a limit."""


class ModelError(LabelgroveError):
    """A saved model is damaged, or was written by a newer release."""


class TooLargeError(LabelgroveError):
    """A request cannot fit in memory or in reasonable time."""
