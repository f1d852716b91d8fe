"""A made-up history, run through the real pipeline in a folder and a process of its own."""
