"""The one kind of error that is shown to users as it stands."""


class CamguiError(ValueError):
    """Bad input or a failed file operation. The message is one line and names the cause."""
