"""Models that propose segments and actions. Nothing here imports the service."""
