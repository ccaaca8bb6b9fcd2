"""The one error that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used, with the parameter at fault.

    `problem` continues a sentence that starts with the parameter, so that a form can put the field's label
    in its place: `InputError("trials", "is 0. Give 1 or more.")`. Without a parameter it is the whole message.
    """

    def __init__(self, parameter: str | None, problem: str) -> None:
        super().__init__(parameter, problem)
        self.parameter = parameter
        self.problem = problem

    def __str__(self) -> str:
        return self.naming(self.parameter)

    def naming(self, subject: str | None) -> str:
        """The message, with the parameter called what the reader knows it as."""
        return f"{subject} {self.problem}" if subject else self.problem
