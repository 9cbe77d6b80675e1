"""Engine results as Rich renderables or machine formats."""
