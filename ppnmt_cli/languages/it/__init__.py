"""Italian."""

from ppnmt_cli.languages.romance import Romance


class Italian(Romance):
    pass
