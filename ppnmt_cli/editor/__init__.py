"""`ppnmt edit`'s screen, on Textual. The rules of editing are in `workbench.editing`."""
