"""Starting a plugin, and checking one against its contracts."""

from analogyzoo.scaffold.creating import new_plugin

__all__ = ["new_plugin"]
