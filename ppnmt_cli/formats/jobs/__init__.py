"""The round trip: any document out to a CAT tool as XLIFF, and the edited targets back into it."""
