"""A style as a perturbation of the decoder's states that is learned once, for every model that runs in the process."""
