"""Scripts that train the weights that intent ships. Each takes the folder of public data as its argument."""
