"""Files of keyed strings, as apps keep them. Values are replaced in place, so all else keeps its bytes."""
