"""The one kind of error that is shown to users as it stands."""


class CamguiError(ValueError):
    """Bad input, with a one-line message that names the cause.

    Examples
    --------
    >>> import camgui
    >>> try:
    ...     camgui.read_scan("absent.png")
    ... except camgui.CamguiError as error:
    ...     print(str(error).split(":")[0])
    absent.png
    """
