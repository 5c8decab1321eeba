"""The `semantic` provider: a small multilingual embedding model beside the lexicon."""

from providers.semantic.provider import SemanticProvider

__all__ = ["SemanticProvider"]
