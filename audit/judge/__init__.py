"""The judge: a model of the user's choice reads the memory, and every word that it cites is checked."""
