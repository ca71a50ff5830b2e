"""What can go wrong. The texts are shown to players, so none holds a key or a server's words."""


class Misconfigured(Exception):
    """The operator has to change a setting."""


class NoAnswer(Exception):
    """The model gave nothing that can be played."""

    def __init__(self, sentence: str, detail: str = "") -> None:
        super().__init__(sentence)
        self.detail = detail
        """For the operator's log alone."""


class TooSlow(NoAnswer):
    def __init__(self) -> None:
        super().__init__("The model did not answer in time.")


class Rejected(NoAnswer):
    """The address, key or model name is wrong."""
