"""Spanish."""

from ppnmt_cli.languages.romance import Romance


class Spanish(Romance):
    pass
