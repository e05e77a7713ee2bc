"""Checks of a component against its contract, for its author's own tests. A broken one raises `AssertionError`."""

from analogyzoo.scaffold.checks import check_component, check_plugin

__all__ = ["check_component", "check_plugin"]
