"""gettext catalogues and templates."""

from ppnmt_cli.formats.po.po_catalog import Catalog

__all__ = ["Catalog"]
