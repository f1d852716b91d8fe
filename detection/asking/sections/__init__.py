"""The parts of a brief, one to a file. Each fits itself into the room that it is given."""
