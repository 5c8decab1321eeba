"""The rules for what a robot keeps, forgets and recalls, and for what is private."""
