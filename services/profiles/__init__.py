"""Robot models, one TOML file each."""

from services.profiles.catalog import Catalog, load_catalog
from services.profiles.profile import Action, Profile

__all__ = ["Action", "Catalog", "Profile", "load_catalog"]
