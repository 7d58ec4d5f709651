"""Which release this is."""


def version() -> str:
    from importlib import metadata

    return next((found.version for found in metadata.distributions(name="camgui")), "(source)")
