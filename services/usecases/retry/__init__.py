"""Running a command again from its first unfinished step."""
