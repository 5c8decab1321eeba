"""Plain commands and routines: from an operator's words to a checked tree, by rules."""
