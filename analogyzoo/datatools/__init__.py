"""What `analogyzoo data` does: prepare, generate, export, show and audit benchmarks, and keep the cache."""

from analogyzoo.datatools.auditing import Audit, audit
from analogyzoo.datatools.caching import cache_sizes, clear_cache
from analogyzoo.datatools.exporting import export_pictures
from analogyzoo.datatools.generating import generate
from analogyzoo.datatools.preparing import prepare
from analogyzoo.datatools.sheets import contact_sheet

__all__ = ["Audit", "audit", "cache_sizes", "clear_cache", "contact_sheet", "export_pictures", "generate", "prepare"]
