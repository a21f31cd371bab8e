"""The error that users can fix themselves."""


class InputError(Exception):
    """A bad record, file or setting. Shown as one message, which names the place and the cause."""
