"""gettext catalogues and templates."""

from ppnmt_cli.formats.po.reader import Catalog

__all__ = ["Catalog"]
