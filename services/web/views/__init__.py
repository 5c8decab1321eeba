"""The routes, as thin adapters over the use cases."""
