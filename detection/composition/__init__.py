"""Skills that are used together, and the agents that could be made of them."""
