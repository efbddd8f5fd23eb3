"""Reading files, writing them without loss, and caching what is made from them."""
