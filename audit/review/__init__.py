"""What a person decides, and what follows: write-back, the proof of the trail, erasure."""
