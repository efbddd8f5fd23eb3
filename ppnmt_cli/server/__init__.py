"""`ppnmt serve`: the workbench behind the protocols that translators' tools already speak."""
