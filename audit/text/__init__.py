"""Words as text: the cue words of each language, Chinese word breaks, and what is no claim."""
