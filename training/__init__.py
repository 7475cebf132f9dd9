"""Scripts that train the weights in likewise_intent/weights. Each takes the folder of public data as its argument."""
