"""The kinds of ProviderError that retries and the chain act on."""

from __future__ import annotations

from providers.base import ProviderError, Usage


class Busy(ProviderError):
    """The server cannot answer now, and may have said when it can."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message, permanent=False)
        self.retry_after = retry_after


class PromptTooLong(ProviderError):
    """The prompt does not fit the model's context. It is sent again with less of the text."""

    def __init__(self, message: str) -> None:
        super().__init__(message, permanent=True, one_request=True)


class UnusableReply(ProviderError):
    """The model answered, and its tokens are spent, but nothing can be made of it."""

    def __init__(self, message: str, usage: Usage) -> None:
        super().__init__(message, permanent=True, one_request=True)
        self.usage = usage
