"""A folder of tab-separated `NAME.facts` files, as Soufflé and Doop use."""

from irlog.frontends.fact_folder.folder import FactFolder

__all__ = ["FactFolder"]
