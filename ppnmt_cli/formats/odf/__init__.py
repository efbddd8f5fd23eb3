"""OpenDocument text, sheets and slides, on the runs that Office files have."""
