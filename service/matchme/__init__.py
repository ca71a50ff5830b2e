"""Match Me!, the co-operative card game, with AI teammates."""


def __getattr__(name: str) -> object:
    if name == "__version__":
        from importlib.metadata import version

        return version("matchme")
    raise AttributeError(f"module 'matchme' has no attribute {name!r}")
