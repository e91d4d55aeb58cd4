"""`checker scan`: dormancy mistakes in a game's C++, each proved with the dormancy model."""
