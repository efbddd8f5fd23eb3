"""Language models that another program serves over HTTP."""
