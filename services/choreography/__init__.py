"""Text to plan. No Flask and no Redis."""
