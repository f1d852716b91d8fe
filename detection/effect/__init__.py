"""Did it help? Comparing the opportunities before a proposal was accepted with those after."""
