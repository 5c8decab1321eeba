"""Goals: a model proposes one step after another, and sees how each one went."""
